// Runs any simulation in stretches. Between them it shows progress, takes frames and checkpoints,
// and heeds Ctrl-C; at the end it saves the results and prints the report.
#pragma once

#include <cstdint>
#include <functional>
#include <pskel/io/files.hpp>
#include <pskel/skeletons/report.hpp>
#include <string>
#include <vector>

#include "support/facts.hpp"
#include "support/picture.hpp"
#include "support/settings.hpp"
#include "support/state.hpp"

namespace app {

// A file that a run leaves. With no path it is not wanted.
struct Output {
  std::string path;
  std::function<void()> check;  // Throws before the run what `save` would throw after it.
  std::function<void()> save;
};

// Saves the grid that `numbers()` returns.
template <class Numbers>
Output numbers_output(const std::string& path, Numbers numbers) {
  return {path, [=] { check_save_path(path, numbers()); }, [=] { save(path, numbers()); }};
}

// Whether the name is that of a colour image: .png, .jpg, .jpeg or .ppm.
bool is_picture_path(const std::string& path);

Output picture_output(const std::string& path, const Painter& painter, std::int64_t zoom);

// What --output asks for: the picture if it names a colour image, or else the numbers.
template <class Numbers>
Output main_output(const Settings& settings, const Painter& painter, Numbers numbers) {
  return is_picture_path(settings.output) ? picture_output(settings.output, painter, settings.zoom)
                                          : numbers_output(settings.output, numbers);
}

// Fused passes of most depths divide this many steps.
inline constexpr std::int64_t round_stretch = 48;

struct Simulation {
  // The step that it has reached.
  std::function<std::int64_t()> step;

  // Takes so many steps, which may be 0. A Report that says `converged` ends the run.
  std::function<pskel::Report(std::int64_t steps)> advance;

  // A frame for --animate and --watch, always of one size. In all ranks but the first it is empty.
  Painter picture;

  // The first is that of --output.
  std::vector<Output> outputs;

  // What the app adds to the report, if anything.
  std::function<Facts()> facts;

  // For an app that takes the flags for checkpoints.
  State state;

  // Less than this where one step is slow.
  std::int64_t first_stretch = round_stretch;
};

// Adds a later run to the total. The engine is that of the deepest passes.
void add_to(pskel::Report& total, const pskel::Report& part);

// Advances to `settings.steps`. After Ctrl-C it saves and prints as ever, and throws Interrupted.
void drive(const Simulation& simulation, const Settings& settings);

}  // namespace app
