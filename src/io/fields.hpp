// Cuts one line of a table into its fields.
#pragma once

#include <string_view>
#include <vector>

namespace pskel::detail {

using Fields = std::vector<std::string_view>;

// The line up to its comment, which starts at a #, or at a % that is first on the line.
std::string_view without_comment(std::string_view line);

// Whether the word stands where a number is missing, as NA and #DIV/0! do.
bool marks_missing_value(std::string_view word);

// A semicolon, a comma, or a space, which stands for any run of spaces and tabs.
char guess_separator(std::string_view line);

// Fills `fields`, leaving out their quotes and blanks, and the empty ones at the end of the line.
void split(std::string_view line, char separator, Fields& fields);

}  // namespace pskel::detail
