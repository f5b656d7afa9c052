// Prints the results.
#pragma once

#include <string>
#include <vector>

#include "bench/measure.hpp"

namespace bench {

void print_heading(const std::string& machine, const Settings& settings);
void print_row(const Result& result);
void print_json(const std::string& machine, const Settings& settings,
                const std::vector<Result>& results);

}  // namespace bench
