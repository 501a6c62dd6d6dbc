#include "cli/manual.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string_view>

#include "cli/commands.hpp"
#include "cutcp/version.hpp"
#include "support/display/printable.hpp"

namespace cutcp::cli {
namespace {

// Text in which nothing is a request or an escape, and which can be pasted into a shell: groff
// would set bare hyphens, quotes and accents in their typographic forms.
std::string roff(std::string_view text) {
  static const std::map<std::string_view, std::string_view> escapes{
      {"\\", "\\e"},  {"\n", "\n\\&"}, {"-", "\\-"},   {"'", "\\(aq"}, {"\"", "\\(dq"},
      {"`", "\\(ga"}, {"^", "\\(ha"},  {"~", "\\(ti"}, {"Å", "\\(oA"}};
  std::string escaped = "\\&";
  while (!text.empty()) {
    const std::string_view character = text.substr(0, text.starts_with("Å") ? sizeof "Å" - 1 : 1);
    escaped += escapes.contains(character) ? escapes.at(character) : character;
    text.remove_prefix(character.size());
  }
  return escaped;
}

// Such as "-o, --output OUT" or "--verify[=all]".
std::string roff_synopsis(const Option& option) {
  const std::string letter = option.letter().empty() ? "" : "-" + option.letter() + ", ";
  std::string flags = "\\fB" + roff(letter + "--" + option.long_name()) + "\\fR";
  if (option.value.empty()) return flags;
  const std::string value = "\\fI" + roff(option.value) + "\\fR";
  return option.bare_value.empty() ? flags + ' ' + value : flags + "[=" + value + ']';
}

std::string roff_section(const Command& command) {
  const std::string call = join({"cutcp", command.name}, " ");
  std::string text = fmt::format(".SH \"{}\"\n\\fB{}\\fR {}\n.PP\n{}.\n{}\n",
                                 roff(command.name.empty() ? "Parboil's call" : call), call,
                                 roff(join({command.operands, "[OPTION]..."}, " ")),
                                 roff(command.summary), roff(command.details));
  for (const OptionGroup& group : command.options) {
    text += fmt::format(".SS \"{}\"\n", roff(group.title));
    for (const Option& option : group.options) {
      text += fmt::format(".TP\n{}\n{}\n", roff_synopsis(option), roff(option.help));
    }
  }
  text += ".SS Examples\n.nf\n";
  for (const std::string& example : command.examples)
    text += roff(join({call, example}, " ")) + '\n';
  return text + ".fi\n";
}

// Parboil's call comes last, where a shell's `case` takes it for any first word that is an option.
std::vector<Command> all_commands() {
  std::vector<Command> commands = named_commands();
  commands.push_back(parboil_command());
  std::ranges::for_each(commands, add_common_options);
  return commands;
}

std::string case_pattern(const Command& command) {
  return command.name.empty() ? "-*" : command.name;
}

bool names_path(const Option& option) {
  return option.names_output() || option.value == "IN" || option.value == "FILE" ||
         option.value == "DIR";
}

// A function that offers nothing leaves the word to bash, which completes paths.
std::string bash_completions() {
  std::string names, cases;
  for (const Command& command : all_commands()) {
    std::string options, without_path;
    for (const Option& option : command.all_options()) {
      options += " --" + option.long_name();
      const bool needs_value = !option.value.empty() && option.bare_value.empty();
      if (needs_value && !names_path(option)) without_path += " --" + option.long_name();
    }
    names = join({names, command.name}, " ");
    cases += fmt::format("    {}) options='{}' without_path='{} ' ;;\n", case_pattern(command),
                         options, without_path);
  }
  return fmt::format(R"(# bash completion for cutcp, from `cutcp --completions bash`.
_cutcp() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
  local options='' without_path='' offers=''
  case ${{COMP_WORDS[1]}} in
{}  esac
  if ((COMP_CWORD == 1)) || [[ $previous == help && $COMP_CWORD == 2 ]]; then
    offers="{} help --help --version $options"
  elif [[ $without_path == *" $previous "* ]]; then
    compopt +o default 2>/dev/null
  elif [[ $word == -* ]]; then
    offers=$options
  fi
  # shellcheck disable=SC2207  # macOS's bash has no mapfile
  COMPREPLY=($(compgen -W "$offers" -- "$word"))
}}
complete -o default -F _cutcp cutcp cutcp-mpi
)",
                     cases, names);
}

// For the inside of single quotes, within a description for _arguments or _describe.
std::string zsh_text(const std::string& text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("[]:\\").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\'' ? "'\\''" : std::string(1, c);
  }
  return escaped;
}

// Any option may be repeated.
std::string zsh_specifications(const Option& option) {
  std::string rest = '[' + zsh_text(option.help) + ']';
  if (!option.bare_value.empty()) {
    rest += fmt::format("::{0}:({0})", zsh_text(option.value));
  } else if (!option.value.empty()) {
    rest += fmt::format(":{}:{}", zsh_text(option.value), names_path(option) ? "_files" : " ");
  }
  const char* joint = option.value.empty() ? "" : option.bare_value.empty() ? "=" : "=-";
  std::string text = fmt::format(" \\\n      '*--{}{}{}'", option.long_name(), joint, rest);
  if (!option.letter().empty()) text += fmt::format(" \\\n      '*-{}{}'", option.letter(), rest);
  return text;
}

std::string zsh_completions() {
  std::string names, cases;
  for (const Command& command : all_commands()) {
    if (!command.name.empty())
      names += fmt::format("  '{}:{}'\n", command.name, zsh_text(command.summary));
    cases += fmt::format("  {})\n    _arguments", case_pattern(command));
    for (const Option& option : command.all_options()) cases += zsh_specifications(option);
    cases += " \\\n      '*:file:_files' ;;\n";
  }
  return fmt::format(R"(#compdef cutcp cutcp-mpi
# zsh completion for cutcp, from `cutcp --completions zsh`.
local -a subcommands=(
{})
if [[ $words[2] != -* ]] && {{ ((CURRENT == 2)) || [[ $words[2] == help ]] }}; then
  _describe command subcommands
  return
fi
if [[ $words[2] != -* ]]; then
  shift words
  ((CURRENT--))
else
  words[1]=-
fi
case $words[1] in
{}esac
)",
                     names, cases);
}

}  // namespace

std::string manual_page() {
  std::string text = fmt::format(R"(.TH CUTCP 1 "" "cutcp {}" "User Commands"
.SH NAME
cutcp, cutcp\-mpi \- Coulomb potential maps, and a benchmark of OpenCL devices
.SH SYNOPSIS
.nf
\fBcutcp\fR \fICOMMAND\fR [\fIOPTION\fR]...
\fBmpirun \-n\fR \fIN\fR \fBcutcp\-mpi\fR \fICOMMAND\fR [\fIOPTION\fR]...
\fBcutcp \-\-version\fR | \fB\-\-manual\fR | \fB\-\-completions\fR \fISHELL\fR
.fi
.SH DESCRIPTION
cutcp computes the Coulomb potential of a molecule on a lattice or at points,
and uses this computation to benchmark GPUs and CPUs.
An output called \- is standard output; the summary then goes to standard error.
\fB\-\-manual\fR prints this page, and \fB\-\-completions\fR the completions for bash or zsh.
.SH "EXIT STATUS"
0 done; 1 a wrong result or a regression; 2 bad usage or input; 3 a device or system failure.
)",
                                 version());
  for (const Command& command : all_commands()) text += roff_section(command);
  return text + ".SH \"SEE ALSO\"\nThe full manual is installed in \\fIshare/doc/cutcp/docs\\fR.\n";
}

std::string completions(const std::string& shell) {
  if (shell == "bash") return bash_completions();
  if (shell == "zsh") return zsh_completions();
  throw InputError(fmt::format("--completions takes bash or zsh, not '{}'", shell));
}

}  // namespace cutcp::cli
