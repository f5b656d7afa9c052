#include "differential/trial.hpp"

#include <algorithm>
#include <cstring>
#include <random>
#include <sstream>

#include "support/harness.hpp"

namespace test {
namespace {

using pskel::detail::EngineKind;
using pskel::detail::Point;
using pskel::edge::Rule;

// The standard fixes the generator's output but not its distributions', so this has its own.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : generator_(seed) {}

  int from(int least, int most) {
    return least + static_cast<int>(generator_() % (most - least + 1));
  }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[generator_() % choices.size()];
  }

 private:
  std::mt19937 generator_;
};

Point random_extent(Dice& dice, int rank, bool is_roomy) {
  const std::array<Point, 3> largest{{{5000, 1, 1}, {420, 130, 1}, {90, 76, 26}}};
  Point extent{1, 1, 1};
  for (int axis = 0; axis < rank; ++axis) {
    const auto most = static_cast<int>(largest.at(rank - 1)[axis]);
    const int kind = is_roomy ? 3 : dice.from(0, 3);
    const int length = kind == 0   ? dice.from(1, 4)
                       : kind == 1 ? dice.one_of({5, 7, 8, 13, 16, 17, 31, 32})
                                   : dice.from(kind == 2 ? 1 : most / 2, most);
    // Rows of whole vectors take a path of their own.
    extent = extent.with(axis, axis == 0 && dice.from(0, 3) == 0 ? (length + 7) / 8 * 8 : length);
  }
  return extent;
}

void choose_faces(Trial& trial, Dice& dice) {
  for (std::size_t low = 0; low < trial.faces.size(); low += 2) {
    const bool is_periodic = dice.from(0, 3) == 0;
    for (const std::size_t face : {low, low + 1}) {
      trial.faces.at(face) =
          is_periodic ? Rule::periodic
                      : dice.one_of<std::optional<Rule>>(
                            {Rule::clamp, Rule::reflect, Rule::mirror, Rule::fixed, std::nullopt});
    }
  }
}

// Some lie on the faces, and some on each other.
void choose_probes(Trial& trial) {
  Dice dice(trial.seed);
  trial.probes.resize(dice.one_of({0, 1, 12}));
  for (Point& probe : trial.probes) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto last = static_cast<int>(trial.extent[axis] - 1);
      probe = probe.with(axis, dice.one_of({0, last, dice.from(0, last), dice.from(0, last)}));
    }
  }
}

// Some lie on probes, and some on each other. None lies where a fixed face may hold it.
void choose_sources(Trial& trial, int rank, int radius) {
  trial.sources.clear();
  if (trial.number % 3 != 2) return;
  Dice dice(trial.seed + 2);
  pskel::detail::Box free{{}, trial.extent};
  for (int axis = 0; axis < rank; ++axis) {
    const auto held = [&](int face) { return trial.faces.at(face) == Rule::fixed ? radius : 0; };
    free = free.with(axis, held(2 * axis), trial.extent[axis] - held(2 * axis + 1));
  }
  for (std::size_t number = 0; number < 9 && !free.empty(); ++number) {
    Point source;
    for (int axis = 0; axis < rank; ++axis) {
      const auto first = static_cast<int>(free.begin[axis]);
      const auto last = static_cast<int>(free.end[axis] - 1);
      source = source.with(axis, dice.one_of({first, last, dice.from(first, last)}));
    }
    const bool is_probed = number < trial.probes.size() && free.contains(trial.probes[number]);
    trial.sources.push_back(is_probed && number % 2 == 0 ? trial.probes[number] : source);
  }
}

// Tiles far smaller than the planner's put many seams into a small grid.
void choose_plan(Trial& trial, Dice& dice, int rank, std::optional<EngineKind> engine) {
  trial.options = on_device();
  trial.options.threads = dice.from(1, 3);
  trial.options.fused_steps = dice.one_of({0, 0, 0, 2, 3, 5, 9});
  trial.options.checked = !engine && dice.from(0, 3) == 0;
  trial.overrides.engine = engine;
  trial.overrides.vector_bits = dice.one_of({128, 256, 512});
  trial.overrides.pairs_rows = trial.seed % 2 == 0;
  // The tile kernel takes no split rows.
  trial.overrides.is_large =
      trial.number / 4 % 3 != 2 && !(rank == 3 && engine == EngineKind::tiles);
  if (engine && dice.from(0, 3) > 0) {
    trial.overrides.tile = {dice.from(9, 90), rank > 1 ? dice.from(5, 40) : 1,
                            rank > 2 ? dice.from(3, 12) : 1};
    trial.overrides.batch = device() == pskel::Device::openmp ? dice.from(1, 5) : dice.from(7, 60);
  }
}

void choose_sharing(Trial& trial) {
  const std::size_t number = trial.number;
  Dice dice(trial.seed + 1);
  trial.overrides.round_steps = number < 4 ? 5 : dice.one_of({0, 0, 1, 2, 5, 9});
  if (way() == Way::ranks) trial.options.threads = 1 + (number == 1 ? 1 : 0);
  if (way() != Way::hybrid) return;
  trial.options.device = pskel::Device::hybrid;
  trial.options.gpu_share = number == 0
                                ? 0.6
                                : dice.one_of<std::optional<double>>(
                                      {0.0, 0.03, 0.25, 0.5, 0.5, 0.8, 0.97, 1.0, std::nullopt});
  if (number % 8 == 6) trial.overrides.engine = EngineKind::rings;
}

}  // namespace

std::vector<Trial> make_trials(int rank, int radius, std::uint32_t seed, bool are_slow,
                               const std::set<std::string>& gpu_engines) {
  using Engines = std::vector<std::optional<EngineKind>>;
  const EngineKind fused = gpu_engines.contains("columns")  ? EngineKind::columns
                           : gpu_engines.contains("planes") ? EngineKind::planes
                                                            : EngineKind::strips;
  const Engines engines =
      device() == pskel::Device::cuda
          ? Engines{fused, EngineKind::tiles, EngineKind::direct, std::nullopt}
          : Engines{EngineKind::rings, rank > 1 ? EngineKind::leaning : EngineKind::rings,
                    EngineKind::rows, std::nullopt};
  Dice dice(seed + 1'000'000 * (ranks() - 1));
  // Every rank works out the whole answer by itself, so there the trials are few, and differ by
  // count.
  const int count = way() == Way::ranks   ? (device() == pskel::Device::cuda ? 24 : 10)
                    : way() != Way::whole ? 32
                    : are_slow            ? 40
                    : rank == 3           ? 100
                                          : 160;
  std::vector<Trial> trials(!is_brief() ? count : way() == Way::whole ? 8 : 4);
  for (std::size_t number = 0; number < trials.size(); ++number) {
    // The first round leaves room for each engine's deepest pass, and for the shallower ones.
    const bool is_first_round = number < engines.size();
    Trial& trial = trials[number];
    trial.number = number;
    trial.seed = dice.from(0, 1 << 30);
    trial.extent = random_extent(dice, rank, is_first_round);
    trial.first_step = dice.one_of<std::int64_t>({0, 3, std::int64_t{1} << 33});
    trial.steps = is_first_round ? (rank == 3 || are_slow ? 7 : 23)
                                 : dice.from(1, rank == 1                             ? 150
                                                : rank == 3 || radius > 2 || are_slow ? 11
                                                                                      : 43);
    // Under a small cap, each step is a visit of every row.
    if (way() == Way::slabs) trial.steps = 1 + trial.steps % (is_brief() ? 3 : 9);
    trial.is_wrapped = dice.from(0, 5) == 0;
    // Half are deep, so that the grid has room to shift along z.
    if (rank == 3 && device() == pskel::Device::cuda && number / 4 % 2 == 0) {
      std::swap(trial.extent.y, trial.extent.z);
    }
    // A stack kernel's tiles are over 100 cells wide.
    if (rank == 3 && device() == pskel::Device::cuda && number / 4 % 3 == 1) {
      trial.extent = {3 * trial.extent.x, trial.extent.y, (trial.extent.z + 2) / 3};
    }
    choose_faces(trial, dice);
    choose_probes(trial);
    choose_sources(trial, rank, radius);
    choose_plan(trial, dice, rank, engines[number % engines.size()]);
    if (is_first_round) trial.options.fused_steps = 0;
    choose_sharing(trial);
  }
  if (is_brief() || way() != Way::whole) return trials;

  // Then each depth that a planner lists, on each fused engine.
  const int deepest =
      std::array{128, 48, 8}.at(rank - 1) / std::max(radius, 1) / (are_slow ? 4 : 1);
  for (const int depth : {2, 3, 4, 6, 8, 10, 12, 16, 24, 32, 48, 64, 128}) {
    for (std::size_t engine = 0; engine < 2 && depth <= deepest; ++engine) {
      Trial trial = trials[engine];
      trial.number = trials.size();
      choose_faces(trial, dice);
      choose_sources(trial, rank, radius);
      trial.steps = trial.options.fused_steps = depth;
      trials.push_back(trial);
    }
  }
  return trials;
}

pskel::RunOptions with_cap(const Trial& trial, std::size_t grid_bytes,
                           const std::function<pskel::Report(const pskel::RunOptions&)>& run) {
  pskel::RunOptions options = trial.options;
  if (way() != Way::slabs) return options;
  options.device_memory = 1;
  try {
    run(options);
    FAIL("it ran in one byte");
  } catch (const pskel::DeviceError& error) {
    const std::string message = error.what();
    const std::size_t least = std::stoull(message.substr(message.find("at least ") + 9));
    options.device_memory =
        std::max(least, grid_bytes * Dice(trial.seed).one_of({2, 5, 10, 19}) / 20);
  }
  return options;
}

void check_engines(const std::set<std::string>& reached, const std::set<std::string>& on_gpu,
                   const std::set<std::string>& on_cpu) {
  const std::vector<std::string> names(reached.begin(), reached.end());
  CAPTURE(names);
  if (way() == Way::slabs) {
    CHECK(reached.contains("slabs"));
  } else if (way() == Way::hybrid) {
    CHECK(std::ranges::any_of(names, [](const std::string& name) { return holds(name, " and "); }));
  } else if (device() == pskel::Device::openmp) {
    CHECK(std::ranges::includes(reached, on_cpu));
  } else if (way() == Way::ranks) {
    CHECK((reached.contains("direct") && reached.contains("tiles")));
  } else {
    CHECK(names == std::vector(on_gpu.begin(), on_gpu.end()));
  }
}

std::string describe(const Trial& trial) {
  constexpr std::array rule_names{"clamp", "periodic", "reflect", "mirror", "fixed"};
  std::ostringstream line;
  line << "seed " << trial.seed << ", extent " << to_string(trial.extent, 3) << ", faces";
  for (const std::optional<Rule>& face : trial.faces) {
    line << ' ' << (face ? rule_names.at(static_cast<std::size_t>(*face)) : "constant");
  }
  line << ", tile " << to_string(trial.overrides.tile, 3) << ", batch " << trial.overrides.batch
       << ", vectors of " << trial.overrides.vector_bits << (trial.is_wrapped ? ", wrapped" : "")
       << (trial.overrides.is_large ? ", as if large" : "") << ", rounds of "
       << trial.overrides.round_steps << ", " << trial.sources.size() << " sources";
  return line.str();
}

void fill_randomly(void* cells, std::size_t bytes, std::uint32_t seed) {
  std::mt19937 generator(seed);
  for (std::uint8_t& byte : std::span(static_cast<std::uint8_t*>(cells), bytes)) byte = generator();
}

std::int64_t first_difference(const void* left, const void* right, std::int64_t cells,
                              std::size_t cell_bytes) {
  for (std::int64_t cell = 0; cell < cells; ++cell) {
    if (std::memcmp(static_cast<const char*>(left) + cell * cell_bytes,
                    static_cast<const char*>(right) + cell * cell_bytes, cell_bytes) != 0) {
      return cell;
    }
  }
  return -1;
}

}  // namespace test
