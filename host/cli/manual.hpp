// The manual page and the shells' completions, made from the commands' own options.
#pragma once

#include <string>

namespace cutcp::cli {

/// In roff, for section 1.
std::string manual_page();

/// `shell` is "bash" or "zsh"; any other is an InputError. It serves cutcp and cutcp-mpi.
std::string completions(const std::string& shell);

}  // namespace cutcp::cli
