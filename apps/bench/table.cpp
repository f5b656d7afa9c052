#include "bench/table.hpp"

#include <iomanip>
#include <iostream>
#include <sstream>

namespace bench {
namespace {

std::string fixed(double value, int decimals) {
  return (std::ostringstream() << std::fixed << std::setprecision(decimals) << value).str();
}

std::string shown(Rate rate) {
  if (rate.median == 0) return "";
  return fixed(rate.median, rate.median < 100 ? 2 : 0) + " (" + fixed(100 * rate.spread, 0) + "%)";
}

std::string ratio(Rate rate, Rate base) {
  return base.median == 0 ? "" : fixed(rate.median / base.median, 2);
}

void print_cells(const std::array<std::string, 11>& cells) {
  constexpr std::array widths{15, 15, 6, 13, 13, 13, 13, 7, 10, 8, 6};
  for (std::size_t column = 0; column < cells.size(); ++column) {
    std::cout << (column == 0 ? std::left : std::right) << std::setw(widths[column])
              << cells[column];
  }
  std::cout << '\n' << std::flush;
}

void print_rate(const char* name, Rate rate) {
  if (rate.median == 0) return;
  std::cout << ", " << std::quoted(name) << R"(: {"median": )" << rate.median << R"(, "spread": )"
            << rate.spread << '}';
}

}  // namespace

void print_heading(const std::string& machine, const Settings& settings) {
  std::cout << machine << "\nGcell/s, or GB/s for transfers: the median of " << settings.repeats
            << " (and the spread from slowest to fastest)\n\n";
  print_cells({"case", "size", "steps", "engine", "pskel", "copy", "by hand", "/ copy", "/ by hand",
               "/ tuned", "check"});
}

void print_row(const Result& result) {
  const bool is_stencil = result.steps > 0;
  print_cells({result.name, result.size, is_stencil ? std::to_string(result.steps) : "",
               is_stencil ? result.engine + " " + std::to_string(result.fused_steps) : "",
               shown(result.pskel), shown(result.copy), shown(result.baseline),
               ratio(result.pskel, result.copy), ratio(result.pskel, result.baseline),
               ratio(result.pskel, result.tuned), result.wrong_cells == 0 ? "right" : "WRONG"});
}

void print_json(const std::string& machine, const Settings& settings,
                const std::vector<Result>& results) {
  std::cout << R"({"device": )" << std::quoted(to_string(settings.options.device))
            << R"(, "machine": )" << std::quoted(machine) << R"(, "repeats": )" << settings.repeats
            << R"(, "cases": [)";
  for (const Result& result : results) {
    std::cout << (&result == results.data() ? "\n" : ",\n") << R"(  {"name": )"
              << std::quoted(result.name) << R"(, "size": )" << std::quoted(result.size)
              << R"(, "steps": )" << result.steps << R"(, "engine": )" << std::quoted(result.engine)
              << R"(, "fused_steps": )" << result.fused_steps << R"(, "unit": )"
              << std::quoted(result.unit);
    print_rate("pskel", result.pskel);
    print_rate("copy", result.copy);
    print_rate("baseline", result.baseline);
    print_rate("tuned", result.tuned);
    std::cout << R"(, "wrong_cells": )" << result.wrong_cells << '}';
  }
  std::cout << "\n]}\n";
}

}  // namespace bench
