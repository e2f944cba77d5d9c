//! One man page for all commands. clap_mangen would give each its own, which cannot be piped.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::{examples, family};
use crate::cli::exit::CODES;

type Section = fn(&Man, &mut dyn Write) -> io::Result<()>;

pub fn of(sprig: Command) -> io::Result<String> {
    let mut sprig = sprig.disable_help_subcommand(true);
    sprig.build();
    let opening: [Section; 4] = [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_options_section,
    ];
    let mut page = render(&Man::new(sprig.clone()).title("SPRIG"), &opening)?;
    page += ".SH EXAMPLES\n";
    page += &verbatim(&examples(&sprig));
    page += ".SH COMMANDS\n";
    for command in family(&sprig).into_iter().filter(|command| !command.has_subcommands()) {
        page += &entry(command)?;
    }
    let mut codes = Roff::new();
    codes.control("SH", ["EXIT STATUS"]);
    for (code, meaning) in CODES.into_iter().enumerate() {
        codes.control("TP", []).text([bold(code.to_string())]).text([roman(meaning)]);
    }
    Ok(page + &codes.to_roff())
}

/// What would be the command's own page, as a subsection.
fn entry(command: &Command) -> io::Result<String> {
    // The flags that all commands have stand once, at the top.
    let own = command.clone().mut_args(|flag| {
        let hidden = flag.is_hide_set() || flag.is_global_set() || flag.get_id() == "help";
        flag.hide(hidden)
    });
    let sections: [Section; 3] = [
        Man::render_synopsis_section,
        Man::render_description_section,
        Man::render_options_section,
    ];
    let mut entry = Roff::new().control("SS", command.get_bin_name()).to_roff();
    for line in render(&Man::new(own), &sections)?.lines() {
        entry += if line.starts_with(".SH ") { ".PP" } else { line };
        entry.push('\n');
    }
    Ok(entry + ".PP\nFor example:\n.RS\n" + &verbatim(&examples(command)) + ".RE\n")
}

fn render(man: &Man, sections: &[Section]) -> io::Result<String> {
    let mut bytes = Vec::new();
    sections.iter().try_for_each(|section| section(man, &mut bytes))?;
    String::from_utf8(bytes).map_err(io::Error::other)
}

/// Lines that can be copied to a shell: unfilled, and with straight quotes.
fn verbatim(lines: &[String]) -> String {
    let mut roff = Roff::new();
    lines.iter().for_each(|line| _ = roff.text([roman(line)]));
    format!(".nf\n{}.fi\n", roff.to_roff().replace('\'', r"\(aq").replace('~', r"\(ti"))
}
