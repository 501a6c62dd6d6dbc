// The kernels' source files, and the programs that are put together from them.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "compute/kernel_shape.hpp"

namespace cutcp {

/// Text by file name.
using SourceFiles = std::map<std::string, std::string>;

/// The files of kernels/ as they were at build time.
SourceFiles embedded_sources();

/// The embedded files, each replaced by its namesake in `folder` if that is given and has one.
SourceFiles load_sources(const std::filesystem::path& folder);

/// The text of the program whose kernels are in NAME.cl, after the files that it builds on.
std::string program_text(const SourceFiles& files, const std::string& name);

/// A fingerprint of the text of a kernel's program.
std::string source_hash(const SourceFiles& files, Kernel kernel);

enum class Instructions { vendor, portable };

/// The compiler options that arithmetic.cl needs, and with it every program.
std::string arithmetic_options(const Device& device, Precision precision, Instructions instructions,
                               int newton_steps);

/// The further options of a program that sums.
std::string sum_options(const Device& device, const KernelShape& shape, Instructions instructions);

}  // namespace cutcp
