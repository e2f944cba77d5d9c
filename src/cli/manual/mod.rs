//! `sprig completions`, `sprig man` and hints, all made from the definition of the command line.

mod page;
#[cfg(test)]
mod tests;

use clap::CommandFactory;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap_complete::Shell;

use super::{Arguments, Done, Failure, Output};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a script that completes sprig's commands and flags in a shell
    #[command(after_help = "Examples:\n  \
        sprig completions bash > ~/.sprig.bash   # and in ~/.bashrc: source ~/.sprig.bash\n  \
        sprig completions fish > ~/.config/fish/completions/sprig.fish")]
    Completions {
        /// The shell that is to read it
        #[arg(ignore_case = true)]
        shell: Shell,
    },
    /// Print the man page, which has every command
    #[command(after_help = "Examples:\n  sprig man | man -l -\n  \
                            sprig man > sprig.1")]
    Man,
}

impl Command {
    pub fn run(self, output: &mut Output) -> Result<Done, Failure> {
        let mut sprig = Arguments::command();
        let text = match self {
            Command::Completions { shell } => {
                // It panics if a write fails, which a write to memory does not.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut sprig, "sprig", &mut script);
                String::from_utf8_lossy(&script).into_owned()
            }
            Command::Man => page::of(sprig).map_err(Failure::failed)?,
        };
        output.document(&text).map(|()| Done::Finished)
    }
}

/// For `sprig solve`, clap would suggest `prove`. This suggests the games that have a `solve`.
pub fn point_to_games(mut error: clap::Error) -> clap::Error {
    let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand) else {
        return error;
    };
    let sprig = Arguments::command();
    let games = sprig.get_subcommands().filter(|game| game.find_subcommand(word).is_some());
    let commands: Vec<_> = games.map(|game| format!("sprig {} {word}", game.get_name())).collect();
    if error.kind() == ErrorKind::InvalidSubcommand && !commands.is_empty() {
        error.insert(ContextKind::SuggestedSubcommand, ContextValue::Strings(commands));
    }
    error
}

/// A command and all those below it, in the order of the help.
fn family(command: &clap::Command) -> Vec<&clap::Command> {
    [command].into_iter().chain(command.get_subcommands().flat_map(family)).collect()
}

/// The command lines that end its help.
fn examples(command: &clap::Command) -> Vec<String> {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    text.lines().filter_map(|line| line.strip_prefix("  ")).map(String::from).collect()
}
