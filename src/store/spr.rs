//! GLOP `.spr` databases.
