#include "support/checkpointer.hpp"

#include <iostream>
#include <limits>

#include "support/interrupt.hpp"

namespace app {
namespace {

constexpr double usual_seconds = 300;

}  // namespace

Checkpointer::Checkpointer(const State& state, Film& film, const Settings& settings)
    : state_(state), film_(film), settings_(settings) {
  if (settings.checkpoint.empty() && settings.resumes)
    throw pskel::Error("--resume needs --checkpoint with the name of a file");
}

std::vector<std::string> Checkpointer::paths() const {
  if (settings_.checkpoint.empty()) return {};
  std::vector<std::string> all{settings_.checkpoint, frames_path()};
  if (!state_.second_ending.empty()) all.push_back(settings_.checkpoint + state_.second_ending);
  return all;
}

void Checkpointer::start() {
  if (settings_.checkpoint.empty()) return;
  for (const std::string& path : paths()) {
    if (!settings_.processes.is_first) break;
    pskel::check_checkpoint_path(path);
    if (!settings_.resumes && !settings_.overwrites && std::filesystem::exists(path)) {
      throw pskel::Error("'" + path +
                         "' exists already: add --resume to go on from the checkpoint, or "
                         "--overwrite to replace it");
    }
  }
  parameters_ = state_.parameters().checkpoint_parameters();
  if (settings_.resumes) resume();
}

void Checkpointer::resume() {
  const Processes& processes = settings_.processes;
  const auto exists = [&](const std::string& path) {
    return processes.any(std::filesystem::exists(path));
  };
  // A job that is started again and again may have been killed before its first checkpoint.
  if (!exists(settings_.checkpoint)) {
    if (processes.is_first)
      std::cerr << "there is no checkpoint '" << settings_.checkpoint
                << "' yet: starting at step 0\n";
    return;
  }
  state_.restore(settings_.checkpoint, parameters_);
  has_resumed_ = true;

  if (settings_.animation.empty()) return;
  if (exists(frames_path())) {
    film_.restore_frames(frames_path(), parameters_);
  } else if (exists(settings_.animation)) {
    throw pskel::Error("the earlier frames of '" + settings_.animation +
                       "' would be lost, since there is no '" + frames_path() +
                       "': give --animate another name, to film the rest of the run");
  }
}

std::int64_t Checkpointer::steps_until_due(std::int64_t step) const {
  const std::int64_t every = settings_.checkpoint_every;
  return every > 0 ? every - step % every : std::numeric_limits<std::int64_t>::max();
}

bool Checkpointer::is_due(std::int64_t step, double seconds) {
  if (settings_.checkpoint.empty()) return false;
  if (settings_.processes.any(take_warning())) return true;
  const std::int64_t every = settings_.checkpoint_every;
  unsaved_seconds_ += seconds;
  return every > 0 ? step % every == 0 : unsaved_seconds_ >= usual_seconds;
}

bool Checkpointer::save(std::int64_t step, Saver& saver) {
  if (settings_.checkpoint.empty()) return false;
  if (step == saved_step_) return true;
  unsaved_seconds_ = 0;

  // The frames come first, so that after a kill they go at least as far as the grid.
  saver.attempt([&] {
    if (!settings_.animation.empty()) {
      film_.save_frames(frames_path(), parameters_);
    } else if (!has_resumed_ && settings_.processes.is_first) {
      std::filesystem::remove(frames_path());  // They would be those of another run.
    }
  });
  if (saver.attempt([&] { state_.save(settings_.checkpoint, parameters_); })) saved_step_ = step;
  return step == saved_step_;
}

}  // namespace app
