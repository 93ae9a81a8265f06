//! Text that is generated from the code: completions, the man page and the JSON Schemas.

use clap::{Args, CommandFactory, ValueEnum};
use schemars::generate::SchemaSettings;

use super::{Cli, reply::Reply};
use crate::{
    error::{Error, ErrorCode, Result},
    report::{Report, Verdict},
    settings::Settings,
};

/// Print completions for a shell
#[derive(Args)]
#[command(after_help = "Example:\n  quis completions bash > ~/.local/share/bash-completion/completions/quis")]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<Reply> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "quis", &mut script);
        Ok(Reply::text(String::from_utf8_lossy(&script).into()))
    }
}

/// Print the help of every command as a man page
#[derive(Args)]
#[command(after_help = "Example:\n  quis man | man -l -")]
pub struct Man {}

impl Man {
    pub fn run(self) -> Result<Reply> {
        let mut command = Cli::command().disable_help_subcommand(true);
        command.build();
        let mut page = Vec::new();
        let mut render = || {
            clap_mangen::Man::new(command.clone()).render(&mut page)?;
            command.get_subcommands().try_for_each(|subcommand| {
                let (mut options, title) = (Vec::new(), subcommand.get_name().to_uppercase());
                let man = clap_mangen::Man::new(subcommand.clone());
                man.render_synopsis_section(&mut options)?;
                man.render_options_section(&mut options)?;
                page.extend(
                    format!(".SH \"QUIS {title}\"\n{}", String::from_utf8_lossy(&options).replace(".SH ", ".SS "))
                        .bytes(),
                );
                std::io::Result::Ok(())
            })
        };
        render().map_err(|cause| Error::new(ErrorCode::Internal, cause, "Report this as a bug."))?;
        Ok(Reply::text(String::from_utf8_lossy(&page).into()))
    }
}

/// Print the JSON Schema of report.json or of quis.toml
#[derive(Args)]
#[command(after_help = "The answer is the schema itself, with a verdict beside its keywords, which validators ignore.")]
pub struct Schema {
    /// Which schema
    of: SchemaName,
}

#[derive(Clone, Copy, ValueEnum)]
enum SchemaName {
    Report,
    Settings,
}

impl Schema {
    pub fn run(self) -> Result<Reply> {
        let mut schema = match self.of {
            SchemaName::Report => {
                SchemaSettings::default().for_serialize().into_generator().into_root_schema_for::<Report>()
            }
            SchemaName::Settings => schemars::schema_for!(Settings),
        };
        schema.insert("verdict".into(), Verdict::Pass.to_string().into());
        Ok(Reply::text(format!("{:#}\n", schema.as_value())))
    }
}
