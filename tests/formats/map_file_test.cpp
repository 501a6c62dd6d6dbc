#include "cutcp/map_file.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <png.h>
#ifndef _WIN32
#include <sys/resource.h>
#endif
#include <zlib.h>

#include <bit>
#include <cmath>
#include <csignal>
#include <cstring>
#include <random>

#include "common/files.hpp"
#include "cutcp/internal/steps.hpp"
#include "formats/maps/png.hpp"
#include "formats/picture/canvas.hpp"
#include "formats/text/text_output.hpp"

namespace cutcp {
namespace {

namespace fs = std::filesystem;
using test::fails_with;
using test::read_file;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

TEST(PrintValue, AgreesWithPrintf) {
  std::vector<float> values{0, 1, -1, 9.9999995F, 9.999999F, 1e-45F, 3.4028235e38F, INFINITY};
  for (int exponent = -44; exponent <= 38; ++exponent) {
    const auto power = static_cast<float>(std::pow(10.0, exponent));
    values.insert(values.end(), {std::nextafter(power, 0.F), power, std::nextafter(power, 3e38F)});
  }
  std::mt19937 random(1);
  while (values.size() < 100'000) {
    const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
    // An exact tie in the seventh digit may go either way.
    if (fmt::format("{:.12e}", std::abs(value)).find("500000e") != 8 && !std::isnan(value)) {
      values.push_back(value);
    }
  }
  for (const float value : values) {
    std::array<char, max_value_width> text{};
    ASSERT_EQ(std::string(text.data(), print_value(text.data(), value)),
              fmt::format("{:.6e}", value));
  }
}

TEST(Units, ConvertByTheKnownConstants) {
  EXPECT_EQ(Units{}.factor(), 1);
  EXPECT_NEAR(Units{Unit::volt}.factor(), 14.39965, 1e-5);
  EXPECT_NEAR(Units{Unit::kcal_per_mol_per_e}.factor(), 332.0637, 1e-4);
  EXPECT_NEAR(Units{Unit::kj_per_mol_per_e}.factor(), 1389.3546, 1e-4);
  EXPECT_NEAR(Units{Unit::millivolt}.factor(), 14399.645, 1e-3);
  // The atomic units of potential and of field are 27.211386 V and 51.422067 V/Å.
  const Units atomic{.unit = Unit::atomic};
  EXPECT_NEAR(atomic.factor(), 14.399645 / 27.211386, 1e-7);
  EXPECT_NEAR(atomic.field_factor(FieldUnit::per_angstrom), 14.399645 / 51.422067, 1e-7);
  // The Bjerrum length of water, in Å.
  EXPECT_NEAR(Units{Unit::kt_per_e}.factor() / 78.4, 7.149, 1e-3);
  EXPECT_THAT([] { Units{.temperature = 0}.validate(); }, fails_with("`temperature`"));
}

// Neither a cube nor at the origin. Each value spells out its own place.
constexpr Lattice lattice{{-1.5, 2.25, 100.125}, {2, 4, 7}, 0.5};

float value_at(int i, int j, int k) {
  return static_cast<float>(100 * i + 10 * j + k - 50);
}

template <class Real = float, class Function>
Map map_of(const Lattice& shape, const Function& function) {
  Map map(shape, sizeof(Real) == 4 ? Precision::float32 : Precision::float64);
  auto next = map.values<Real>().begin();
  for (int k = 0; k < shape.counts[2]; ++k) {
    for (int j = 0; j < shape.counts[1]; ++j) {
      for (int i = 0; i < shape.counts[0]; ++i) *next++ = function(i, j, k);
    }
  }
  return map;
}

template <class Value>
std::vector<Value> array_at(const std::string& bytes, std::size_t offset, std::size_t count) {
  std::vector<Value> values(count);
  bytes.copy(reinterpret_cast<char*>(values.data()), count * sizeof(Value), offset);
  return values;
}

template <class Real>
std::vector<Real> copy_of(std::span<const Real> values) {
  return {values.begin(), values.end()};
}

// The numbers in a text, up to its first word, and how many of them each line has.
struct Numbers {
  std::vector<float> values;
  std::vector<int> per_line;

  explicit Numbers(const std::string& text) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line) && std::isalpha(line[0]) == 0;) {
      per_line.push_back(0);
      std::istringstream fields(line);
      for (float value = 0; fields >> value; ++per_line.back()) values.push_back(value);
    }
  }
};

std::vector<float> values_with_z_fastest() {
  std::vector<float> values(lattice.points());
  for (int n = 0; n < lattice.points(); ++n) values[n] = value_at(n / 28, n / 7 % 4, n % 7);
  return values;
}

class MapFile : public testing::Test {
 protected:
  std::string written(const std::string& name, const Map& values) {
    write_map(folder / name, values, options);
    return read_file(folder / name);
  }
  std::string written(const std::string& name) { return written(name, map); }

  auto opening(const std::string& name, const Lattice& shape = lattice) {
    return [=, this] { const MapWriter writer(folder / name, shape, Precision::float32, options); };
  }

  test::TempFolder folder;
  const Map map = map_of(lattice, value_at);
  MapFileOptions options{.units = Units{Unit::e_per_angstrom}};
};

TEST_F(MapFile, Dx) {
  const std::string header =
      "# cutcp potential in e/Angstrom\n"
      "object 1 class gridpositions counts 2 4 7\n"
      "origin -1.5 2.25 100.125\n"
      "delta 0.5 0 0\ndelta 0 0.5 0\ndelta 0 0 0.5\n"
      "object 2 class gridconnections counts 2 4 7\n"
      "object 3 class array type double rank 0 items 56 data follows\n";
  const std::string text = written("map.dx");
  ASSERT_THAT(text, StartsWith(header));
  const Numbers numbers(text.substr(header.size()));
  EXPECT_EQ(numbers.values, values_with_z_fastest());
  std::vector<int> per_line(19, 3);
  per_line.back() = 2;
  EXPECT_EQ(numbers.per_line, per_line);
  EXPECT_THAT(text, testing::EndsWith("\ncomponent \"data\" value 3\n"));
}

TEST_F(MapFile, CubIsCube) {
  EXPECT_EQ(written("map.cub"), written("map.cube"));
  EXPECT_EQ(written("MAP.CUB.GZ"), written("map.cube.gz"));
}

TEST_F(MapFile, Cube) {
  EXPECT_THAT(written("map.cube"), HasSubstr("\n    1   -2.834589    4.251884  189.208828\n"));
  const Frame molecule{.atoms = {{{0.529177210903, 0, 0}, -1}}, .elements = {17}};
  options.molecule = &molecule;
  const std::string end_of_header =
      "    2    0.944863    0.000000    0.000000\n"
      "    4    0.000000    0.944863    0.000000\n"
      "    7    0.000000    0.000000    0.944863\n"
      "   17   -1.000000    1.000000    0.000000    0.000000\n";
  const std::string text = written("map.cube");
  ASSERT_THAT(text, HasSubstr(end_of_header));
  const Numbers numbers(text.substr(text.find(end_of_header) + end_of_header.size()));
  EXPECT_EQ(numbers.values, values_with_z_fastest());
  EXPECT_THAT(numbers.per_line, ElementsAre(6, 1, 6, 1, 6, 1, 6, 1, 6, 1, 6, 1, 6, 1, 6, 1));
}

TEST_F(MapFile, LongTextKeepsItsLinesAndSurvivesGzip) {
  const Map large = map_of({.counts = {31, 41, 61}}, value_at);  // several pieces of text
  const std::string text = written("map.dx", large);
  const Numbers numbers(text.substr(text.find("follows\n") + 8));
  EXPECT_EQ(std::count(numbers.per_line.begin(), numbers.per_line.end(), 3), 31 * 41 * 61 / 3);
  EXPECT_EQ(numbers.values.back(), value_at(30, 40, 60));

  EXPECT_LT(written("map.DX.GZ", large).size(), text.size() / 2);
  std::string unpacked(text.size() + 1, ' ');
  gzFile file = gzopen((folder / "map.DX.GZ").string().c_str(), "rb");
  unpacked.resize(gzread(file, unpacked.data(), unpacked.size()));
  gzclose(file);
  EXPECT_TRUE(unpacked == text);
}

TEST_F(MapFile, Mrc) {
  const std::string bytes = written("map.mrc");
  ASSERT_EQ(bytes.size(), 1024U + 4 * 56);
  EXPECT_THAT(array_at<std::int32_t>(bytes, 0, 10), ElementsAre(2, 4, 7, 2, 0, 0, 0, 2, 4, 7));
  EXPECT_THAT(array_at<float>(bytes, 40, 6), ElementsAre(1, 2, 3.5, 90, 90, 90));
  EXPECT_THAT(array_at<std::int32_t>(bytes, 64, 3), ElementsAre(1, 2, 3));
  EXPECT_THAT(array_at<float>(bytes, 76, 3), ElementsAre(-50, 86, 18));
  EXPECT_THAT(array_at<float>(bytes, 196, 3), ElementsAre(-1.5, 2.25, 100.125));
  EXPECT_EQ(bytes.substr(208, 6), "MAP DD");
  // The variances along the three axes add up.
  EXPECT_FLOAT_EQ(array_at<float>(bytes, 216, 1)[0], std::sqrt(2500.F + 125 + 4));
  EXPECT_EQ(array_at<float>(bytes, 1024, 56), copy_of(map.values()));
}

TEST_F(MapFile, NpyKeepsThePrecision) {
  const std::string bytes = written("map.npy");
  EXPECT_THAT(bytes, StartsWith(std::string("\x93NUMPY\1\0\x76\0", 10) +
                                "{'descr': '<f4', 'fortran_order': True, 'shape': (2, 4, 7), }"));
  EXPECT_EQ(bytes.size(), 128U + 4 * 56);
  EXPECT_EQ(array_at<float>(bytes, 128, 56), copy_of(map.values()));

  const Map fine = map_of<double>(lattice, [](int i, int j, int k) { return i + j / 3.0 + k; });
  EXPECT_THAT(written("map.npy", fine), HasSubstr("'<f8'"));
  EXPECT_EQ(array_at<double>(written("map.npy", fine), 128, 56), copy_of(fine.values<double>()));
}

TEST_F(MapFile, DatUnderAnyName) {
  options.format = ".dat";
  const std::string bytes = written("parboil.out");
  ASSERT_EQ(bytes.size(), 8U + 2 * 4 * 8);
  EXPECT_EQ(array_at<float>(bytes, 0, 1)[0], 56 * 50);
  EXPECT_EQ(array_at<std::uint32_t>(bytes, 4, 1)[0], 8U);
  EXPECT_EQ(array_at<float>(bytes, 8, 8), copy_of(map.values().first(8)));
  EXPECT_EQ(array_at<float>(bytes, 40, 8), copy_of(map.values().last(8)));

  const Map flat = map_of({.counts = {1, 1, 1}}, value_at);
  EXPECT_THAT(array_at<float>(written("flat", flat), 8, 2), ElementsAre(-50, -50));
}

// The colour at these shares of a picture's width and height.
Colour colour_at(const std::string& png, double across, double down) {
  png_image image{.version = PNG_IMAGE_VERSION};
  EXPECT_TRUE(png_image_begin_read_from_memory(&image, png.data(), png.size()));
  image.format = PNG_FORMAT_RGB;
  std::vector<Colour> pixels(std::size_t{image.width} * image.height);
  EXPECT_TRUE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
  return pixels.at(std::lround(down * image.height) * image.width +
                   std::lround(across * image.width));
}

TEST_F(MapFile, PngShowsTheChosenSliceDespiteAnExtremePoint) {
  for (int axis = 0; axis < 3; ++axis) {
    // In plane 3: positive at the top left, negative at the bottom right, zero elsewhere.
    const Map quarters = map_of({{10, 10, 10}, {20, 20, 20}, 1}, [&](int i, int j, int k) {
      const int normal = std::array{i, j, k}[axis];
      const int across = axis == 0 ? j : i;
      const int up = axis == 2 ? j : k;
      if (normal != 3 || (across < 10) == (up < 10)) return 0.F;
      return across == 0 && up == 19 ? 1000.F : across < 10 ? 1.F : -1.F;
    });
    options.slice = {axis, 13.2};
    const std::string png = written("map.png", quarters);
    EXPECT_EQ(colour_at(png, 0.3, 0.3), (Colour{20, 65, 150}));
    EXPECT_EQ(colour_at(png, 0.7, 0.7), (Colour{150, 15, 35}));
    EXPECT_EQ(colour_at(png, 0.3, 0.7), (Colour{255, 255, 255}));
  }
  options.slice = {0, 5};
  EXPECT_THAT(opening("other.png"), fails_with("`slice` x=5 misses the lattice"));
}

TEST_F(MapFile, PngOfThePicturedPartIsThatOfTheWhole) {
  const Lattice small{{1, 2, 3}, {5, 6, 7}, 0.5};
  const auto picture = [&](const Lattice& points) {
    return written("map.png", map_of(points, [&](int i, int j, int k) {
                     const auto [x, y, z] = points.position(i, j, k);
                     return static_cast<float>(x * y - z);
                   }));
  };
  const std::vector<std::string> pictures{"a.png", "b.PNG"};
  for (int axis = 0; axis < 3; ++axis) {
    for (const double position : {3.1, 2.75}) {
      options.slice = {axis, position};
      const Lattice part = lattice_for_files(small, pictures, options);
      EXPECT_EQ(part.points() * small.counts[axis], small.points());
      EXPECT_TRUE(picture(part) == picture(small)) << axis;
    }
  }
  EXPECT_EQ(lattice_for_files({{}, {4001, 10, 9}, 0.5}, pictures, {}),
            (Lattice{{0, 0, 2}, {1334, 4, 1}, 1.5}));
  EXPECT_EQ(lattice_for_files({{}, {4001, 10, 9}, 5}, pictures, {}),
            (Lattice{{0, 0, 20}, {4001, 10, 1}, 5}));
  EXPECT_EQ(lattice_for_files(small, std::vector<std::string>{"a.png", "b.dx"}, {}), small);
  EXPECT_EQ(lattice_for_files(small, pictures, {.format = ".dat"}), small);
  EXPECT_EQ(lattice_for_files(small, {}, {}), small);
}

TEST_F(MapFile, PngOfOnePointOrOfAVeryLongLattice) {
  EXPECT_THAT(written("map.png", Map({.counts = {1, 1, 1}})), StartsWith("\x89PNG"));
  const std::string png = written("map.png", Map({.counts = {100'000, 2, 1}}));
  EXPECT_LT(__builtin_bswap32(array_at<std::uint32_t>(png, 16, 1)[0]), 2500U);  // the width
}

TEST_F(MapFile, BytesDoNotDependOnSlabs) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  const auto noise = [&](int, int, int) {
    return static_cast<float>(std::exp(9 * normal(random)));
  };
  const Lattice shape{.counts = {13, 11, 9}};
  options.slice.axis = 1;
  for (const Map& values : {map_of(shape, noise), map_of<double>(shape, noise)}) {
    for (const std::string name : {"a.dx", "a.cube.gz", "a.mrc", "a.npy", "a.dat", "a.png"}) {
      const std::string whole = written(name, values);
      MapWriter writer(folder / name, shape, values.precision(), options);
      for (const PlaneRange planes : {PlaneRange{0, 1}, {1, 0}, {1, 5}, {6, 3}}) {
        writer.append(values.slab(planes));
      }
      fs::remove(folder / name);
      writer.commit();
      EXPECT_TRUE(read_file(folder / name) == whole) << name;
    }
  }
}

TEST_F(MapFile, UnitsScaleValuesButNotPureNumbers) {
  const Units units{Unit::kt_per_e, 310};
  options.units = units;
  const auto first = static_cast<float>(-50 * units.factor());
  EXPECT_EQ(array_at<float>(written("map.npy"), 128, 1)[0], first);
  EXPECT_EQ(array_at<float>(written("map.mrc"), 76, 1)[0], first);
  EXPECT_EQ(array_at<float>(written("map.dat"), 8, 1)[0], first);
  EXPECT_THAT(written("map.dx"), HasSubstr(fmt::format("follows\n{:.6e} ", first)));
  EXPECT_THAT(written("map.mrc"), HasSubstr("potential in kT/e at 310 K"));
  options = {.units = std::nullopt, .quantity = "count"};
  EXPECT_THAT(written("map.dx"), testing::AllOf(StartsWith("# cutcp count\n"), HasSubstr("-5.0")));
}

TEST_F(MapFile, EachFormatHasTheUnitThatItsReadersExpect) {
  options = {};
  const auto first = [](double factor) { return static_cast<float>(-50 * factor); };
  EXPECT_EQ(array_at<float>(written("map.npy"), 128, 1)[0], -50);
  EXPECT_EQ(array_at<float>(written("map.dat"), 8, 1)[0], -50);
  EXPECT_NEAR(array_at<float>(written("map.mrc"), 76, 1)[0], first(560.4593), 0.01);
  EXPECT_THAT(written("map.dx"), HasSubstr("follows\n-2.80229"));
  EXPECT_THAT(written("map.cube"), HasSubstr("-2.645886e+01"));
}

TEST_F(MapFile, NoSourceNameBreaksAHeader) {
  options.settings = Settings{.cutoff = 9};
  options.source = std::string(500, 'x') + "a\n\"b\".pqr";
  for (const char* name : {"map.dx", "map.cube", "map.mrc"}) {
    EXPECT_THAT(written(name), testing::AllOf(HasSubstr("cutoff 9 "), HasSubstr("xa??b?.pqr")));
  }
  EXPECT_EQ(written("map.mrc").size(), 1024U + 4 * 56);
}

TEST_F(MapFile, RefusesUpFront) {
  EXPECT_THAT([&] { check_map_path(folder / "map.ccp4"); }, fails_with("name it .mrc"));
  EXPECT_THAT([&] { check_map_path(folder / "map.mrc.gz"); }, fails_with("must end in"));
  EXPECT_THAT([&] { check_map_path(folder / "absent/map.dx"); },
              testing::AnyOf(fails_with("No such file"), fails_with("Path not found")));
  const Lattice vast{.counts = {16'384, 16'384, 1024}};
  EXPECT_THAT(opening("map.dx.gz", vast), fails_with("of memory"));
  EXPECT_THAT([&] { OutputFile(folder / "map").require_room(1e30); }, fails_with("its disk has"));
  EXPECT_THAT(folder.names(), IsEmpty());
}

TEST_F(MapFile, RefusesSlabsThatDoNotFit) {
  MapWriter writer(folder / "map.npy", lattice, Precision::float32);
  const Map fine(lattice, Precision::float64);
  const Map narrow({.counts = {1, 1, 7}});
  EXPECT_THAT([&] { writer.append(map.slab({1, 2})); }, fails_with("next planes"));
  EXPECT_THAT([&] { writer.append(fine.slab()); }, fails_with("other precision"));
  EXPECT_THAT([&] { writer.append(narrow.slab()); }, fails_with("another lattice"));
  EXPECT_THAT([&] { writer.commit(); }, fails_with("planes are missing"));
  EXPECT_FALSE(fs::exists(folder / "map.npy"));
}

#ifndef _WIN32
TEST_F(MapFile, AnOlderMapSurvivesAFailedWrite) {
  const fs::path path = folder.write("map.dx", "old");
  {
    MapWriter writer(path, lattice, Precision::float32);
    writer.append(map.slab());
    // A limit on the size of files stands in for a full disk.
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit tight{500, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tight);
    const bool failed =
        testing::Matches(fails_with<SystemError>("too large"))([&] { writer.finish(); });
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    EXPECT_TRUE(failed);
    EXPECT_THAT([&] { writer.commit(); }, fails_with("an earlier write failed"));
  }
  EXPECT_EQ(read_file(path), "old");
  EXPECT_THAT(folder.names(), ElementsAre("map.dx"));
}
#endif

}  // namespace
}  // namespace cutcp
