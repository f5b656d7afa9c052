#include "pskel/planning/run_plan.hpp"

#include <iomanip>

#include "runtime/text.hpp"

namespace pskel {

std::string to_string(const RunPlan& plan) {
  using detail::text;
  std::string table;
  const auto add_row = [&](const char* name, const auto&... parts) {
    table += text(table.empty() ? "" : "\n", std::left, std::setw(16), name, std::setprecision(3),
                  parts...);
  };
  add_row("device", to_string(plan.device));
  if (plan.threads > 0) add_row("threads", plan.threads);
  if (plan.tiles > 0) {
    std::string tile;
    for (const std::int64_t extent : plan.tile) tile += text(tile.empty() ? "" : " x ", extent);
    add_row("engine", plan.engine);
    add_row("steps a pass", plan.fused_steps);
    add_row("tiles", plan.tiles, " of ", tile);
    add_row("redundant work", std::fixed, std::setprecision(1), 100 * plan.redundant_work, '%');
    add_row("memory traffic", plan.bytes_per_cell_step, " bytes for each cell and step");
  }
  for (const std::string& reason : plan.why) {
    add_row(&reason == plan.why.data() ? "why" : "", reason);
  }
  return table;
}

std::ostream& operator<<(std::ostream& stream, const RunPlan& plan) {
  return stream << to_string(plan);
}

}  // namespace pskel
