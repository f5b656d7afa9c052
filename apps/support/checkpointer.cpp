#include "support/checkpointer.hpp"

#include <iostream>
#include <limits>

namespace app {
namespace {

constexpr double usual_seconds = 300;

}  // namespace

Checkpointer::Checkpointer(const State& state, const Settings& settings)
    : state_(state), settings_(settings) {
  if (settings.checkpoint.empty()) {
    if (settings.resumes) throw pskel::Error("--resume needs --checkpoint with the name of a file");
    return;
  }
  parameters_ = state.parameters().json();
  if (!settings.resumes) return;

  // A job that is started again and again may have been killed before its first checkpoint.
  if (settings.ranks.any(std::filesystem::exists(settings.checkpoint))) {
    state.restore(settings.checkpoint, parameters_);
  } else if (settings.ranks.is_first) {
    std::cerr << "there is no checkpoint '" << settings.checkpoint << "' yet: starting at step 0\n";
  }
}

std::int64_t Checkpointer::steps_until_due(std::int64_t step) const {
  const std::int64_t every = settings_.checkpoint_every;
  return every > 0 ? every - step % every : std::numeric_limits<std::int64_t>::max();
}

void Checkpointer::save_if_due(std::int64_t step, double seconds) {
  const std::int64_t every = settings_.checkpoint_every;
  unsaved_seconds_ += seconds;
  if (every > 0 ? step % every == 0 : unsaved_seconds_ >= usual_seconds) save();
}

void Checkpointer::save() {
  if (!settings_.checkpoint.empty()) state_.save(settings_.checkpoint, parameters_);
  unsaved_seconds_ = 0;
}

}  // namespace app
