// Writes to `__constant__` and `__device__` variables. Pass the variable itself, not its name.
#pragma once

#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <iterator>
#include <source_location>
#include <type_traits>
#include <vector>

#include "pskel/runtime/buffer.hpp"
#include "pskel/runtime/convert.hpp"

namespace pskel {
namespace detail {

struct SymbolWrite {
  const void* symbol;
  std::vector<std::byte> bytes;
};

// Finds every symbol before it writes to any.
void write_symbols(std::initializer_list<SymbolWrite> writes, std::source_location where);

void check_symbol_size(std::size_t values, std::size_t capacity);

template <class T>
concept Range = requires(const T& values) { std::begin(values) != std::end(values); };

// Nested ranges are flattened, so that a table can fill a symbol of two dimensions.
template <class Element, class Values>
void append_converted(std::vector<std::byte>& bytes, const Values& values) {
  if constexpr (Range<Values> && !std::is_same_v<Values, Element>) {
    for (const auto& value : values) append_converted<Element>(bytes, value);
  } else {
    const auto element = convert_exactly<Element>(values, "the value for a symbol");
    bytes.resize(bytes.size() + sizeof(Element));
    std::memcpy(&bytes[bytes.size() - sizeof(Element)], &element, sizeof(Element));
  }
}

template <class Symbol, class Values>
SymbolWrite prepare_write(Symbol& symbol, const Values& values) {
  static_assert(!std::is_const_v<Symbol>,
                "pskel: pass a symbol as a variable that is not const, not by its name");
  using Element = std::remove_cv_t<std::remove_all_extents_t<Symbol>>;
  require_plain_cell<Element>();
  SymbolWrite write{&symbol, {}};
  append_converted<Element>(write.bytes, values);
  constexpr std::size_t element_bytes = sizeof(Element);
  check_symbol_size(write.bytes.size() / element_bytes, sizeof(Symbol) / element_bytes);
  return write;
}

}  // namespace detail

/// Writes a value to `symbol`, or a range to the start of an array. Each value converts to the
/// symbol's type. If one does not fit, or there are too many, it throws and writes nothing.
template <class Symbol, class Values>
void copy_to_symbol(Symbol& symbol, const Values& values,
                    std::source_location where = std::source_location::current()) {
  detail::write_symbols({detail::prepare_write(symbol, values)}, where);
}

/// The same for a range, whose length also goes to `size_symbol`.
template <class Symbol, class SizeSymbol, detail::Range Values>
void copy_to_symbol(Symbol& symbol, SizeSymbol& size_symbol, const Values& values,
                    std::source_location where = std::source_location::current()) {
  const auto length = std::distance(std::begin(values), std::end(values));
  detail::write_symbols(
      {detail::prepare_write(symbol, values), detail::prepare_write(size_symbol, length)}, where);
}

}  // namespace pskel
