// NetCDF-4, whose layout is HDF5, through netCDF's own library.
//
// That library can crash on a damaged file, so it runs in a child process. It is loaded only when a
// file needs it, since it brings some 40 others that would delay the start of every run.
#include <fmt/core.h>
#include <netcdf.h>

#include <algorithm>
#include <vector>

#include "cutcp/error.hpp"
#include "formats/trajectory/netcdf_file.hpp"
#include "support/forked_process.hpp"
#include "support/shared_library.hpp"

namespace cutcp {
namespace {

void* netcdf_function(const char* name) {
  static const SharedLibrary library(CUTCP_NETCDF_LIBRARY);
  if (void* function = library.find(name)) return function;
  throw SystemError(
      "a NetCDF file in HDF5's layout takes netCDF's library, and " CUTCP_NETCDF_LIBRARY
      " cannot be loaded; install it, or convert the file with `nccopy -k cdf5`");
}

// It is made in the parent, and called only in the child.
class NetcdfLibrary {
 public:
  explicit NetcdfLibrary(std::string path) : path_(std::move(path)) {}

  std::optional<NetcdfVariable> find(const char* name) {
    if (file_ < 0) check(open_(path_.c_str(), NC_NOWRITE, &file_));
    int id = 0;
    if (inq_varid_(file_, name, &id) == NC_ENOTVAR) return std::nullopt;
    NetcdfVariable variable;
    std::array<int, NC_MAX_VAR_DIMS> dimensions{};
    check(inq_var_(file_, id, nullptr, nullptr, &variable.rank, dimensions.data(), nullptr));
    for (int i = 0; i < std::min(variable.rank, 3); ++i) {
      std::size_t length = 0;
      check(inq_dimlen_(file_, dimensions[i], &length));
      variable.shape[i] = static_cast<std::int64_t>(length);
    }
    read_attributes(id, variable);
    return variable;
  }

  void read(const char* name, std::size_t frame, std::span<double> values) {
    int id = 0;
    check(inq_varid_(file_, name, &id));
    int rank = 0;
    check(inq_var_(file_, id, nullptr, nullptr, &rank, nullptr, nullptr));
    const std::array<std::size_t, 3> start{frame, 0, 0};
    const std::array<std::size_t, 3> counts{1, rank == 3 ? values.size() / 3 : values.size(), 3};
    check(get_vara_double_(file_, id, start.data(), counts.data(), values.data()));
  }

 private:
  void check(int status) const {
    if (status != NC_NOERR)
      throw InputError(fmt::format("the file is damaged or cut short ({})", strerror_(status)));
  }

  void read_attributes(int id, NetcdfVariable& variable) const {
    nc_type type = NC_NAT;
    std::size_t length = 0;
    const auto has = [&](const char* name) {
      const int status = inq_att_(file_, id, name, &type, &length);
      if (status != NC_ENOTATT) check(status);
      return status == NC_NOERR;
    };
    if (has("scale_factor") && length == 1)
      check(get_att_double_(file_, id, "scale_factor", &variable.scale));
    if (!has("units")) return;
    std::string unit(length, '\0');
    if (type == NC_CHAR) {
      check(get_att_(file_, id, "units", unit.data()));
    } else if (type == NC_STRING && length == 1) {
      char* text = nullptr;  // freed when the child ends
      check(get_att_(file_, id, "units", static_cast<void*>(&text)));
      if (text != nullptr) unit = text;
    }
    unit.copy(variable.unit.data(), variable.unit.size() - 1);
  }

#define CUTCP_LOAD(name)         \
  decltype(&nc_##name) name##_ = \
      reinterpret_cast<decltype(&nc_##name)>(netcdf_function("nc_" #name))
  CUTCP_LOAD(open);
  CUTCP_LOAD(strerror);
  CUTCP_LOAD(inq_varid);
  CUTCP_LOAD(inq_var);
  CUTCP_LOAD(inq_dimlen);
  CUTCP_LOAD(inq_att);
  CUTCP_LOAD(get_att);
  CUTCP_LOAD(get_att_double);
  CUTCP_LOAD(get_vara_double);
#undef CUTCP_LOAD

  std::string path_;
  int file_ = -1;
};

class Hdf5Netcdf : public NetcdfFile {
 public:
  // The library would take some other forms of a path for an address on the network.
  explicit Hdf5Netcdf(const std::filesystem::path& path)
      : name_(path.string()),
        file_megabytes_(static_cast<double>(std::filesystem::file_size(path)) / 1e6),
        library_(std::filesystem::canonical(path).string()),
        child_([this](std::string_view question, std::span<std::byte> answer) {
          serve(question, answer);
        }) {}

  std::optional<NetcdfVariable> find(const std::string& name) override {
    NetcdfVariable variable;
    ask(name, description, std::as_writable_bytes(std::span(&variable, 1)));
    variable.unit.back() = 0;
    return variable.rank < 0 ? std::nullopt : std::optional(variable);
  }

  // The library refuses to open a file that is cut short.
  void require_frame(std::int64_t /*frame*/) override {}

  StoredReals read(const std::string& name, std::int64_t frame, std::int64_t count) override {
    values_.resize(count);
    ask(name, frame, std::as_writable_bytes(std::span(values_)));
    return {reinterpret_cast<const char*>(values_.data()), sizeof(double), std::endian::native};
  }

 private:
  // A question is a frame's number, or this, and then a variable's name.
  static constexpr std::int64_t description = -1;

  void ask(const std::string& name, std::int64_t frame, std::span<std::byte> answer) {
    // A good file is opened in milliseconds of computing. A frame may take more, since its
    // compressed chunks can span the whole file. The wall clock allows for a disk that gives 1 MB a
    // second, and for a file server that restarts.
    const ForkedProcess::Limits limits{
        .cpu_seconds = frame == description ? 3 : std::min(3 + file_megabytes_, 30.0),
        .wall_seconds = 120 + static_cast<double>(answer.size()) / 1e6};
    const ForkedProcess::Outcome outcome = child_.ask(
        std::string(reinterpret_cast<const char*>(&frame), sizeof frame) + name, answer, limits);
    if (outcome == ForkedProcess::Outcome::crashed)
      throw InputError("the file is damaged: netCDF's library crashed or hung on it");
    if (outcome == ForkedProcess::Outcome::timed_out) {
      throw SystemError(
          fmt::format("{}: netCDF's library gave no answer in {:.0f} s; if the disk is slow or out "
                      "of reach, copy the file to another disk",
                      name_, limits.wall_seconds));
    }
  }

  void serve(std::string_view question, std::span<std::byte> answer) {
    const auto frame = load_number<std::int64_t>(question.data(), std::endian::native);
    const std::string name(question.substr(sizeof frame));
    if (frame == description) {
      const NetcdfVariable variable =
          library_.find(name.c_str()).value_or(NetcdfVariable{.rank = -1});
      std::memcpy(answer.data(), &variable, sizeof variable);
    } else {
      library_.read(name.c_str(), frame,
                    {reinterpret_cast<double*>(answer.data()), answer.size() / sizeof(double)});
    }
  }

  std::string name_;
  double file_megabytes_;
  NetcdfLibrary library_;
  ForkedProcess child_;
  std::vector<double> values_;
};

}  // namespace

std::unique_ptr<NetcdfFile> open_hdf5_netcdf(const std::filesystem::path& path) {
  return std::make_unique<Hdf5Netcdf>(path);
}

}  // namespace cutcp
