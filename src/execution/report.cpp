#include "pskel/execution/report.hpp"

#include <cmath>
#include <iomanip>

#include "execution/stepper.hpp"
#include "runtime/text.hpp"

namespace pskel {
namespace {

std::string counted(std::int64_t count, const char* noun) {
  return detail::text(count, ' ', noun, count == 1 ? "" : "s");
}

// Three digits, but never an exponent for a large number.
std::string rounded(double value) {
  return value >= 100 ? detail::text(std::fixed, std::setprecision(0), value)
                      : detail::text(std::setprecision(3), value);
}

}  // namespace

std::string to_string(const Report& report) {
  using detail::text;
  std::string line = report.ranks > 1 ? text(report.ranks, " ranks of ") : "";
  line += to_string(report.device);
  if (report.device == Device::hybrid)
    line += text(" with ", rounded(100 * report.gpu_share), "% on the GPU");
  line += text(", ", report.engine, " engine, ");
  if (report.threads > 0) line += counted(report.threads, "thread") + ", ";
  line +=
      text(counted(report.fused_steps, "step"), " a pass: ", counted(report.steps, "step"), " in ",
           rounded(report.seconds), " s, ", rounded(report.cells_per_second / 1e9), " Gcell/s");
  if (report.device == Device::cuda || report.bytes_to_device + report.bytes_to_host > 0) {
    line += text("; ", counted(report.bytes_to_device, "byte"), " to the GPU, ",
                 report.bytes_to_host, " back");
  }
  if (!std::isnan(report.residual)) {
    line += text(report.converged ? "; converged" : "; not converged", ", with a change of ",
                 std::setprecision(3), report.residual);
  }
  return report.note.empty() ? line : text(line, " (", report.note, ')');
}

std::ostream& operator<<(std::ostream& stream, const Report& report) {
  return stream << to_string(report);
}

Report detail::report_of(const DeviceChoice& choice) {
  return {.device = choice.device,
          .engine = "no",
          .note = choice.note,
          .gpu_share = choice.device == Device::cuda ? 1.0 : 0.0};
}

void detail::complete(Report& report, Index cells) {
  if (report.steps == 0) return;
  report.cells_per_second =
      static_cast<double>(cells) * static_cast<double>(report.steps) / report.seconds;
  log_parts(LogLevel::info, report);
}

}  // namespace pskel
