#include "support/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <pskel/runtime/error.hpp>
#include <sstream>
#include <thread>

#include "support/animation.hpp"

namespace app {
namespace {

using namespace std::chrono_literals;

constexpr const char* erase_line = "\r\033[K";

// In characters. A terminal that does not say is taken to have the classic size.
Size terminal_size() {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return {80, 24};
  return {size.ws_col, size.ws_row};
}

bool has_terminal() {
  const char* const kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::string in_words(double seconds) {
  const auto whole = [](double count) {
    return std::to_string(std::llround(std::min(count, 1e15)));
  };
  if (seconds < 100) return whole(std::ceil(seconds)) + " s";
  if (seconds < 6000) return whole(seconds / 60) + " min";
  return seconds < 360'000 ? whole(seconds / 3600) + " h" : whole(seconds / 86'400) + " days";
}

// 38 sets the colour of the letters, and 48 that behind them.
void set_colour(std::ostream& stream, int layer, pskel::Rgb8 colour) {
  stream << "\033[" << layer << ";2;" << +colour.red << ';' << +colour.green << ';' << +colour.blue
         << 'm';
}

}  // namespace

Console::Console(const Settings& settings)
    : settings_(settings), is_terminal_(settings.processes.is_first && has_terminal()) {
  if (settings.watch && !settings.processes.any(is_terminal_)) {
    throw pskel::Error("--watch needs a terminal on standard error: try --animate FILE");
  }
}

Console::~Console() { erase_progress(); }

void Console::erase_progress() {
  if (shows_progress_) std::cerr << erase_line;
  shows_progress_ = false;
}

void Console::show_progress(std::int64_t first, std::int64_t step, std::int64_t last) {
  const Clock::time_point now = Clock::now();
  if (step == first) start_ = now;
  if (!is_terminal_ || now - start_ < 500ms || now - last_progress_ < 100ms) return;
  const double done = static_cast<double>(step - first) / static_cast<double>(last - first);
  const double seconds_left =
      std::chrono::duration<double>(now - start_).count() * (1 - done) / done;

  constexpr int bar_width = 24;
  const auto filled = static_cast<int>(done * bar_width);
  std::ostringstream line;
  line << '[' << std::string(filled, '#') << std::string(bar_width - filled, '.') << "] "
       << static_cast<int>(100 * done) << "%, " << in_words(seconds_left) << " left, step " << step
       << " of " << last;
  // A line that wrapped could not be drawn over.
  std::cerr << erase_line + line.str().substr(0, terminal_size().width - 1);
  shows_progress_ = true;
  last_progress_ = now;
}

void Console::show_frame(const Picture& picture) {
  if (!is_terminal_) return;

  // Each character shows two pixels, one above the other. The last row is left for the bar.
  const Size room = terminal_size();
  const Picture pixels = fit_within(picture, room.width, 2 * std::max(room.height - 1, 1));
  std::ostringstream text;
  text << '\r';
  if (frame_rows_ > 0) text << "\033[" << frame_rows_ << 'A';
  for (int y = 0; y < pixels.height(); y += 2) {
    for (int x = 0; x < pixels.width(); ++x) {
      set_colour(text, 38, pixels(x, y));
      if (y + 1 < pixels.height()) set_colour(text, 48, pixels(x, y + 1));
      text << "\u2580";
    }
    text << "\033[0m\n";
  }
  std::this_thread::sleep_until(last_frame_ + 1000ms / frames_per_second);
  std::cerr << text.str();
  frame_rows_ = (pixels.height() + 1) / 2;
  last_frame_ = Clock::now();
}

bool Console::is_frame_stale() const {
  return settings_.processes.any(is_terminal_ && Clock::now() - last_frame_ > 250ms);
}

void Console::warn(const std::string& message) {
  erase_progress();
  if (settings_.processes.is_first) std::cerr << message + '\n';
}

void Console::print_report(const pskel::Report& report, const Facts& facts,
                           const std::vector<std::string>& written, bool was_interrupted) {
  erase_progress();
  if (!settings_.processes.is_first) return;
  if (settings_.json) {
    Facts all = facts_of(report);
    all.add_all(facts)
        .add_text("output", settings_.output)
        .add_truth("interrupted", was_interrupted);
    std::cout << all.json() << '\n';
  } else {
    std::cout << report << '\n' << facts.lines();
    for (const std::string& path : written) std::cout << "wrote " << path << '\n';
  }
  std::cout.flush();
}

}  // namespace app
