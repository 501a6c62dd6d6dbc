// NetCDF's classic layout. netCDF's own library crashes or hangs on a damaged header, and reads a
// file that is cut short as zeros. The layout is big-endian:
//
//   CDF and 1, 2 or 5 | count of records | dimensions | attributes | variables | data | records
//
// A variable whose first dimension has length 0 grows with the file: it has a part in each record.
// Counts take 8 bytes in version 5, offsets in versions 2 and 5, and both are 4 bytes otherwise.
#include <algorithm>
#include <map>
#include <vector>

#include "cutcp/error.hpp"
#include "formats/trajectory/netcdf_file.hpp"

namespace cutcp {
namespace {

class ClassicNetcdf : public NetcdfFile {
 public:
  explicit ClassicNetcdf(const std::filesystem::path& path) : file_(path) {
    const char version = file_.bytes(4)[3];
    require_header(version == 1 || version == 2 || version == 5);
    count_width_ = version == 5 ? 8 : 4;
    offset_width_ = version == 1 ? 4 : 8;
    records_ = read_count();
    read_list(dimension_tag, [&](const std::string&) { dimensions_.push_back(read_count()); });
    read_attributes();
    read_list(variable_tag, [&](const std::string& name) {
      require_header(variables_.emplace(name, read_variable()).second);
    });
    measure_records();
  }

  std::optional<NetcdfVariable> find(const std::string& name) override {
    if (!variables_.contains(name)) return std::nullopt;
    return variables_.at(name).description;
  }

  void require_frame(std::int64_t frame) override {
    file_.seek(first_record_end_ + frame * record_size_);
  }

  StoredReals read(const std::string& name, std::int64_t frame, std::int64_t count) override {
    const Stored& variable = variables_.at(name);
    if (!is_real(variable.type))
      throw InputError("'" + name + "' holds neither floats nor doubles");
    file_.seek(variable.start + frame * (variable.in_records ? record_size_ : variable.frame_size));
    return file_.reals(count, width_of(variable.type));
  }

 private:
  static constexpr int dimension_tag = 10;
  static constexpr int variable_tag = 11;
  static constexpr int attribute_tag = 12;
  static constexpr int text_type = 2;
  // No file is as large, and sums and small multiples of it cannot overflow.
  static constexpr std::int64_t size_limit = std::int64_t{1} << 56;

  struct Stored {
    NetcdfVariable description;
    int type = 0;
    bool in_records = false;
    std::int64_t frame_size = 0;  ///< in bytes, for one index of the first dimension
    std::int64_t start = 0;
  };

  static void require_header(bool condition) {
    if (!condition) throw InputError("the header is damaged");
  }

  static bool is_real(int type) { return type == 5 || type == 6; }

  static std::int64_t width_of(int type) {
    constexpr std::array widths{1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    require_header(type >= 1 && type <= std::ssize(widths));
    return widths[type - 1];
  }

  std::int64_t read_size(std::int64_t width) {
    const std::int64_t size = file_.read_integer(width);
    require_header(size >= 0 && size < size_limit);
    return size;
  }

  std::int64_t read_count() { return read_size(count_width_); }

  std::string_view read_padded(std::int64_t size) {
    return file_.bytes(padded_to_words(size)).substr(0, size);
  }

  // A tag, a count, and items that each start with a name.
  template <class ReadItem>
  void read_list(int tag, const ReadItem& read_item) {
    const int found_tag = file_.read();
    const std::int64_t count = read_count();
    require_header(found_tag == tag || (found_tag == 0 && count == 0));
    for (std::int64_t i = 0; i < count; ++i) read_item(std::string(read_padded(read_count())));
  }

  void read_attributes(NetcdfVariable* variable = nullptr) {
    read_list(attribute_tag, [&](const std::string& name) {
      const int type = file_.read();
      const std::string_view value = read_padded(read_count() * width_of(type));
      if (variable == nullptr) return;
      if (name == "units" && type == text_type)
        value.copy(variable->unit.data(), variable->unit.size() - 1);
      if (name == "scale_factor") {
        if (!is_real(type) || value.empty())
          throw InputError("a scale_factor is neither a float nor a double");
        variable->scale = StoredReals{value.data(), width_of(type), file_.order}[0];
      }
    });
  }

  Stored read_variable() {
    Stored variable;
    NetcdfVariable& description = variable.description;
    std::int64_t frame_values = 1;
    for (const std::int64_t rank = read_count(); description.rank < rank; ++description.rank) {
      const std::int64_t dimension = read_count();
      require_header(dimension < std::ssize(dimensions_));
      std::int64_t length = dimensions_[dimension];
      if (description.rank > 0) {
        require_header(length > 0 && length < size_limit / frame_values);
        frame_values *= length;
      } else if (length == 0) {
        variable.in_records = true;
        length = records_;
      }
      if (description.rank < 3) description.shape[description.rank] = length;
    }
    read_attributes(&description);
    variable.type = file_.read();
    variable.frame_size = frame_values * width_of(variable.type);
    // The stated size is too narrow for a large variable, but must be right for a small one.
    const std::int64_t stated = file_.read_integer(count_width_);
    require_header(!variable.in_records || variable.frame_size >= 1 << 30 ||
                   stated == variable.frame_size || stated == padded_to_words(variable.frame_size));
    variable.start = read_size(offset_width_);
    return variable;
  }

  // The variables' parts must fill a record without gaps or overlaps.
  void measure_records() {
    std::multimap<std::int64_t, std::int64_t> parts;
    for (const auto& [name, variable] : variables_) {
      if (variable.in_records) parts.emplace(variable.start, variable.frame_size);
    }
    for (const auto& [start, size] : parts) {
      require_header(start >= file_.position() && start == parts.begin()->first + record_size_);
      record_size_ += padded_to_words(size);
      first_record_end_ = start + size;
    }
  }

  BinaryFile file_;
  std::int64_t count_width_ = 0;
  std::int64_t offset_width_ = 0;
  std::int64_t records_ = 0;
  std::vector<std::int64_t> dimensions_;  ///< their lengths
  std::map<std::string, Stored> variables_;
  std::int64_t record_size_ = 0;
  std::int64_t first_record_end_ = 0;
};

}  // namespace

std::unique_ptr<NetcdfFile> open_classic_netcdf(const std::filesystem::path& path) {
  return std::make_unique<ClassicNetcdf>(path);
}

}  // namespace cutcp
