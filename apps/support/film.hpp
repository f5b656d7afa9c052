// The frames of --animate and --watch: at which steps they are taken, and how they outlive a stop.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "support/animation.hpp"
#include "support/output.hpp"
#include "support/settings.hpp"

namespace app {

// Only the first process holds frames, but every process knows when they are due.
class Film {
 public:
  explicit Film(const Settings& settings) : settings_(settings) {}

  // The frames so far, as a file beside a checkpoint with these parameters.
  void save_frames(const std::string& path, const std::string& parameters) const;
  void restore_frames(const std::string& path, const std::string& parameters);

  // The run starts, or goes on, at this step. Frames are spread evenly from the film's first step
  // to the run's last, so a resumed run takes those of an unbroken one.
  void start_at(std::int64_t step);

  // The step of the next frame.
  std::int64_t next_step() const;
  void take(std::int64_t step, const Picture& picture);

  Output output() const;

 private:
  const Settings& settings_;
  std::map<std::int64_t, Frame> frames_;  // By their steps.
  std::int64_t first_step_ = 0;
  std::int64_t taken_ = 0;
};

}  // namespace app
