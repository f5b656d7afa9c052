#include "io/npy_header.hpp"

#include <charconv>
#include <set>

#include "io/lines.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

constexpr std::string_view kind_letters = "biuf";  // In the order of NumberKind.
constexpr std::size_t most_axes = 64;

// Reads the few Python literals that a header holds.
class LiteralScanner {
 public:
  explicit LiteralScanner(std::string_view source) : rest_(source) {}

  bool at_end() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_.empty();
  }

  bool take(std::string_view token) {
    if (at_end() || !rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  static void require(bool holds, std::string_view expected) {
    if (!holds) throw IoError(text("its header is damaged: expected ", expected));
  }

  void expect(std::string_view token) { require(take(token), text('\'', token, '\'')); }

  // Steps over the comma after an item, and returns whether the list has closed.
  bool closes(std::string_view bracket) {
    if (take(",")) return take(bracket);
    expect(bracket);
    return true;
  }

  std::string_view string() {
    take("u");  // Python 2 marked its Unicode strings.
    const char quote = take("\"") ? '"' : '\'';
    if (quote == '\'') require(take("'"), "a string");
    const std::size_t length = rest_.find_first_of("'\"\r\n");
    require(length != std::string_view::npos && rest_[length] == quote, "the end of a string");
    const std::string_view value = rest_.substr(0, length);
    rest_.remove_prefix(length + 1);
    return value;
  }

  bool boolean() {
    if (take("True")) return true;
    require(take("False"), "True or False");
    return false;
  }

  std::vector<Index> extents() {
    std::vector<Index> values;
    expect("(");
    for (bool closed = take(")"); !closed; closed = closes(")")) {
      require(!at_end(), "an extent");
      require(values.size() < most_axes, "no more axes than NumPy allows");
      Index& value = values.emplace_back();
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
      require(error == std::errc{} && value >= 0, "an extent");
      rest_.remove_prefix(end - rest_.data());
      take("L");  // And its long integers.
    }
    return values;
  }

 private:
  std::string_view rest_;
};

// A type such as "<f4": a byte order, a kind, and a size in bytes.
void parse_type(std::string_view type, NpyHeader& header) {
  std::string_view name = type;
  if (name.find_first_of("<>|=") == 0) {
    header.swaps_bytes = name[0] == '>';
    name.remove_prefix(1);
  }
  const std::set<std::string_view> known{"b1", "i1", "i2", "i4", "i8",  "u1", "u2",  "u4",
                                         "u8", "f2", "f4", "f8", "f16", "c8", "c16", "c32"};
  if (!known.contains(name)) {
    throw IoError(text("its type, ", excerpt(type), ", is no integer, float, complex or bool"));
  }
  const std::size_t bytes = std::stoul(std::string(name.substr(1)));
  header.format = name[0] == 'c'
                      ? CellFormat{NumberKind::floating_point, bytes / 2, Channels::complex}
                      : CellFormat{static_cast<NumberKind>(kind_letters.find(name[0])), bytes};
}

}  // namespace

NpyHeader parse_npy_header(std::string_view dictionary) {
  NpyHeader header;
  std::set<std::string_view> keys;
  LiteralScanner scanner(dictionary);
  scanner.expect("{");
  do {
    const std::string_view key = scanner.string();
    scanner.expect(":");
    if (key == "descr") {
      if (scanner.take("[")) throw IoError("it holds records: save one of their fields instead");
      parse_type(scanner.string(), header);
    } else if (key == "fortran_order") {
      header.fortran_order = scanner.boolean();
    } else {
      LiteralScanner::require(key == "shape", "descr, fortran_order or shape");
      header.shape = scanner.extents();
    }
    keys.insert(key);
  } while (!scanner.closes("}"));
  LiteralScanner::require(keys.size() == 3, "descr, fortran_order and shape");
  LiteralScanner::require(scanner.at_end(), "nothing after the dictionary");
  return header;
}

std::string print_npy_header(CellFormat format, const std::vector<Index>& shape) {
  const char order = format.number_bytes == 1 ? '|' : '<';
  const std::string type =
      format.channels == Channels::complex
          ? text('c', format.cell_bytes())
          : text(kind_letters[static_cast<std::size_t>(format.kind)], format.number_bytes);
  std::string extents;
  for (const Index extent : shape) extents += text(extents.empty() ? "" : ", ", extent);
  if (shape.size() == 1) extents += ',';  // Without it, Python reads a number and not a tuple.
  return text("{'descr': '", order, type, "', 'fortran_order': False, 'shape': (", extents, "), }");
}

}  // namespace pskel::detail
