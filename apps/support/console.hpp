// All that a run prints: the progress bar and --watch on standard error, the report on standard
// output.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "support/facts.hpp"
#include "support/picture.hpp"
#include "support/settings.hpp"

namespace app {

class Console {
 public:
  // Refuses --watch where there is no terminal.
  explicit Console(const Settings& settings);
  ~Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  // Only on a terminal, and only once the run has proved long.
  void show_progress(std::int64_t first, std::int64_t step, std::int64_t last);

  // Draws over the frame before, once that has been up long enough to be seen.
  void show_frame(const Picture& picture);
  bool is_frame_stale() const;

  void warn(const std::string& message);

  void print_report(const pskel::Report& report, const Facts& facts,
                    const std::vector<std::string>& written, bool was_interrupted);

 private:
  using Clock = std::chrono::steady_clock;

  void erase_progress();

  const Settings& settings_;
  bool is_terminal_;
  bool shows_progress_ = false;
  int frame_rows_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_progress_;
  Clock::time_point last_frame_;
};

}  // namespace app
