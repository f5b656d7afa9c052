// Checkpoints in one process.
#include "differential/trial.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

struct Particle {
  float mass;
  std::int16_t spin;
  std::int16_t charge;

  bool operator==(const Particle&) const = default;
};

// Every later release must read this file.
const std::filesystem::path version_1 =
    std::filesystem::absolute(__FILE__).parent_path() / "version-1.checkpoint";

const std::vector<Particle> particles{{0.5F, 1, -1}, {1.5F, 2, -2}, {2.5F, 3, -3},
                                      {3.5F, 4, -4}, {4.5F, 5, -5}, {5.5F, 6, -6}};

}  // namespace

TEST_SUITE_BEGIN("checkpoints");

TEST_CASE("a file of version 1 loads whole, and is what we write") {
  const Array<Particle, 2> grid = load_checkpoint<Particle, 2>(version_1, "alpha=0.25");
  CHECK((grid.width() == 3 && grid.height() == 2 && grid.step() == 5'000'000'000));
  CHECK(cells_of(grid) == particles);

  const ScratchFolder folder;
  save_checkpoint("again", grid, "alpha=0.25");
  CHECK(read_file("again") == read_file(version_1));
}

TEST_CASE("any grid makes the round trip") {
  const ScratchFolder folder;
  for (const int width : {0, 1, 77}) {
    Array<std::uint16_t, 3> grid(width, 3, 5);
    fill_randomly(grid.data(), grid.size() * 2, width);
    grid.set_step(-width);
    save_checkpoint("state", grid);
    const Array<std::uint16_t, 3> back = load_checkpoint<std::uint16_t, 3>("state");
    CHECK((back.width() == width && back.height() == 3 && back.depth() == 5 &&
           back.step() == -width));
    CHECK(cells_of(back) == cells_of(grid));
  }
  CHECK(folder.entries() == 1);
}

TEST_CASE("every changed bit, and every other length, is refused") {
  const std::string sound = read_file(version_1);
  const ScratchFolder folder;
  const auto check_refused = [](const std::string& bytes) {
    write_file("damaged", bytes);
    CHECK_REFUSED(IoError, "cannot load 'damaged'",
                  load_checkpoint<Particle, 2>("damaged", "alpha=0.25"));
  };
  for (std::size_t bit = 0; bit < 8 * sound.size(); ++bit) {
    std::string bytes = sound;
    bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ 1 << bit % 8);
    check_refused(bytes);
  }
  for (std::size_t length = 0; length < sound.size(); ++length)
    check_refused(sound.substr(0, length));
  check_refused(sound + '\0');
}

TEST_CASE("a checkpoint of another run is refused") {
  CHECK_REFUSED(IoError, "parameters 'alpha=0.25', and not 'alpha=0.2'",
                load_checkpoint<Particle, 2>(version_1, "alpha=0.2"));
  CHECK_REFUSED(IoError, "rank 2, and not 3",
                load_checkpoint<Particle, 3>(version_1, "alpha=0.25"));
  CHECK_REFUSED(IoError, "structs of 8 bytes, and not floating-point numbers of 8 bytes",
                load_checkpoint<double, 2>(version_1, "alpha=0.25"));
  CHECK_REFUSED(IoError, "cannot save 'no/such/folder'", check_checkpoint_path("no/such/folder"));
}
