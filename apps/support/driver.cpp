#include "support/driver.hpp"

#include <algorithm>
#include <chrono>

#include "support/animation.hpp"
#include "support/checkpointer.hpp"
#include "support/console.hpp"
#include "support/interrupt.hpp"
#include "support/values.hpp"

namespace app {
namespace {

using Clock = std::chrono::steady_clock;

// The steps at which frames are taken: evenly spread from the first step to the last.
class FrameSteps {
 public:
  FrameSteps(std::int64_t first, std::int64_t last, std::int64_t frames)
      : first_(first), span_(last - first), gaps_(std::min(frames - 1, span_)) {}

  // The first that is not yet taken.
  std::int64_t next() const {
    if (taken_ >= gaps_) return first_ + span_;
    return first_ + static_cast<std::int64_t>(static_cast<long double>(span_) * taken_ / gaps_);
  }

  void take() { ++taken_; }

 private:
  std::int64_t first_;
  std::int64_t span_;
  std::int64_t gaps_;
  std::int64_t taken_ = 0;
};

// Long enough that its start costs nothing, and short enough that Ctrl-C feels prompt.
std::int64_t next_stretch(std::int64_t steps, double seconds) {
  constexpr double wanted_seconds = 0.15;
  constexpr double most_seconds = 1;
  constexpr double most_growth = 16;  // A short stretch is a poor measure.
  const double pace = static_cast<double>(steps) / std::max(seconds, wanted_seconds / most_growth);
  const auto rounds =
      static_cast<std::int64_t>(std::min(pace * wanted_seconds, 1e15)) / round_stretch;
  if (rounds > 0) return rounds * round_stretch;
  return std::clamp<std::int64_t>(static_cast<std::int64_t>(pace * most_seconds), 1, round_stretch);
}

// Returns the sum of the stretches' Reports. Each frame goes to the console and to the animation.
pskel::Report run_stretches(const Simulation& simulation, const Settings& settings,
                            Console& console, Animation& animation, Checkpointer& checkpointer) {
  const std::int64_t first = simulation.step();
  const std::int64_t last = settings.steps;
  if (first > last) {
    throw pskel::Error("the checkpoint is at step " + std::to_string(first) +
                       ", which is past --steps " + std::to_string(last));
  }
  const Ranks& ranks = settings.ranks;
  const bool is_filmed = !settings.animation.empty();
  const bool wants_frames = is_filmed || settings.watch;
  FrameSteps frames(first, last, settings.frames);

  // A missing device is refused here, before anything is shown.
  pskel::Report total = simulation.advance(0);
  for (std::int64_t stretch = simulation.first_stretch;;) {
    const std::int64_t step = simulation.step();
    const bool is_over = step >= last || total.converged || ranks.any(pending_interrupt() != 0);
    if (wants_frames && (step == frames.next() || is_over)) {
      const Picture picture = simulation.picture();
      if (is_filmed && ranks.is_first) animation.add(enlarge(picture, settings.zoom));
      if (settings.watch) console.show_frame(picture);
      frames.take();
    } else if (settings.watch && console.is_frame_stale()) {
      console.show_frame(simulation.picture());
    }
    if (is_over) return total;
    console.show_progress(first, step, last);

    // Whatever must happen at a given step makes the stretch end there.
    std::int64_t stop = step + std::min({stretch, last - step, checkpointer.steps_until_due(step)});
    if (wants_frames) stop = std::min(stop, frames.next());

    const Clock::time_point start = Clock::now();
    add_to(total, simulation.advance(stop - step));
    const double seconds =
        ranks.greatest(std::chrono::duration<double>(Clock::now() - start).count());
    stretch = next_stretch(stop - step, seconds);
    if (stop < last) checkpointer.save_if_due(stop, seconds);
  }
}

}  // namespace

void add_to(pskel::Report& total, const pskel::Report& part) {
  const double cells =
      total.cells_per_second * total.seconds + part.cells_per_second * part.seconds;
  if (total.steps == 0 || part.fused_steps > total.fused_steps) {
    total.device = part.device;
    total.gpu_share = part.gpu_share;
    total.ranks = part.ranks;
    total.engine = part.engine;
    total.fused_steps = part.fused_steps;
  }
  total.steps += part.steps;
  total.seconds += part.seconds;
  total.cells_per_second = total.seconds > 0 ? cells / total.seconds : 0;
  total.bytes_to_device += part.bytes_to_device;
  total.bytes_to_host += part.bytes_to_host;
  total.threads = std::max(total.threads, part.threads);
  if (total.note.empty()) total.note = part.note;
  total.converged = part.converged;
  total.residual = part.residual;
}

void drive(const Simulation& simulation, const Settings& settings) {
  require_positive("--frames", static_cast<double>(settings.frames));
  require_positive("--zoom", static_cast<double>(settings.zoom));
  if (settings.output.empty()) throw pskel::Error("--output needs the name of a file");
  Console console(settings);
  Animation animation;
  Checkpointer checkpointer(simulation.state, settings);
  std::vector<Output> outputs{{settings.checkpoint,
                               [&] { pskel::check_checkpoint_path(settings.checkpoint); },
                               [&] { checkpointer.save(); }}};
  std::ranges::copy(simulation.outputs, std::back_inserter(outputs));
  if (settings.ranks.is_first) {
    outputs.push_back({settings.animation, [&] { Animation::check_path(settings.animation); },
                       [&] { animation.save(settings.animation); }});
  }
  std::erase_if(outputs, [](const Output& output) { return output.path.empty(); });
  check_outputs(outputs);

  catch_interrupts();
  const pskel::Report report =
      run_stretches(simulation, settings, console, animation, checkpointer);
  const bool is_cut_short = simulation.step() < settings.steps && !report.converged;

  std::vector<std::string> written;
  for (const Output& output : outputs) {
    output.save();
    written.push_back(output.path);
  }
  console.print_report(report, simulation.facts ? simulation.facts() : Facts(), written,
                       is_cut_short);
  if (is_cut_short) {
    throw Interrupted("stopped at step " + std::to_string(simulation.step()) + " of " +
                          std::to_string(settings.steps) + ", and saved that",
                      static_cast<int>(settings.ranks.greatest(pending_interrupt())));
  }
}

}  // namespace app
