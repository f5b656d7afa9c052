// The numbers in a cell, for code that does not know the cell's type.
#pragma once

#include <concepts>
#include <vector>

#include "pskel/containers/words.hpp"

namespace pskel::detail {

// A member of a cell, or a cell that is one number.
struct Member {
  int offset = 0;
  int bytes = 0;
  bool is_real = false;  // Then it is a Half, a float or a double.
};

// These two take the member's own address, which may be unaligned.
PSKEL_INLINE double load_real(const void* from, int bytes) {
  const auto as = [&](auto number) -> double {
    memcpy(&number, from, sizeof(number));
    return number;
  };
  return bytes == 2 ? as(Half{}) : bytes == 4 ? as(0.0F) : as(0.0);
}

PSKEL_INLINE void store_real(void* to, int bytes, double value) {
  const auto store = [&](auto number) { memcpy(to, &number, sizeof(number)); };
  if (bytes == 2) return store(Half{static_cast<float>(value)});
  bytes == 4 ? store(static_cast<float>(value)) : store(value);
}

// Converts to a Real, and to no other type.
template <class Real, std::size_t>
struct Only {
  template <std::same_as<Real> To>
  operator To() const;
};

// Whether the word after these is a real number.
template <class T, class Real, std::size_t... Before>
concept GoesOnWith = std::is_aggregate_v<T> && requires {
  T{NumberOf<words_in<T>.list[Before].bytes>{}..., Only<Real, 0>{}};
};

template <class T, std::size_t... Before>
constexpr Member member_after(std::index_sequence<Before...> /*words*/) {
  constexpr Word word = words_in<T>.list[sizeof...(Before)];
  return {word.offset, word.bytes,
          GoesOnWith<T, Half, Before...> || GoesOnWith<T, float, Before...> ||
              GoesOnWith<T, double, Before...>};
}

// The numbers in a cell. A class that hides its members shows none.
template <class T>
std::vector<Member> members_of() {
  if constexpr (is_real<T> && sizeof(T) <= sizeof(double)) {
    return {Member{0, sizeof(T), true}};
  } else if constexpr (std::is_class_v<T> && sizeof(T) <= std::size_t{most_words} * 8) {
    return []<std::size_t... Numbers>(std::index_sequence<Numbers...>) {
      return std::vector<Member>{member_after<T>(std::make_index_sequence<Numbers>{})...};
    }(std::make_index_sequence<words_of_members<T>().count>{});
  } else {
    return {};
  }
}

}  // namespace pskel::detail
