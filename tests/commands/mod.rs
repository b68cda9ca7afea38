//! The command line, problem.toml, and the commands that need only a file of tests each.

mod all_problems;
mod check_command;
mod cli;
mod guides;
mod infer;
mod limits;
mod new;
mod problem_toml;
mod statement;
mod statement_languages;
mod statement_secrets;
mod tests_command;
mod untidy_ends;
mod validate;
