#include "wave/records.hpp"

namespace wave {

// The traces are written first. So after a kill they go at least as far as the grid.
app::State with_traces(const app::State& of_grid, Traces& traces,
                       std::function<std::int64_t()> step) {
  if (traces.empty()) return of_grid;
  const auto save = [=, &traces](const std::string& path, const std::string& parameters) {
    pskel::Array<Pressure, 2> table(step(), traces.size());
    Pressure* cell = table.data();
    for (const std::vector<Pressure>& trace : traces) cell = std::ranges::copy(trace, cell).out;
    pskel::save_checkpoint(path + ".traces", table, parameters);
    of_grid.save(path, parameters);
  };
  const auto restore = [=, &traces](const std::string& path, const std::string& parameters) {
    of_grid.restore(path, parameters);
    const auto table = pskel::load_checkpoint<Pressure, 2>(path + ".traces", parameters);
    if (table.width() < step() || table.height() != std::ssize(traces)) {
      throw pskel::IoError("'" + path + ".traces' is of an earlier step than '" + path + "'");
    }
    for (std::size_t probe = 0; probe < traces.size(); ++probe) {
      const Pressure* const first = table.data() + probe * table.width();
      traces[probe].assign(first, first + step());
    }
  };
  return {of_grid.parameters, save, restore, of_grid.cells, ".traces"};
}

}  // namespace wave
