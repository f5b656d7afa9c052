// What a simulation keeps in a checkpoint.
#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <pskel/io/checkpoint.hpp>
#include <pskel/runtime/error.hpp>
#include <span>
#include <string>

#include "support/facts.hpp"

namespace app {

struct State {
  // All that must be the same for a run to go on. It is called once, before any step.
  std::function<Facts()> parameters;

  std::function<void(const std::string& path, const std::string& parameters)> save;
  std::function<void(const std::string& path, const std::string& parameters)> restore;

  std::int64_t cells = 0;  // In the whole grid.

  // If `save` writes a second file, its name adds this to the checkpoint's.
  std::string second_ending;
};

// A short text that stands for these bytes among the parameters.
std::string fingerprint(std::span<const std::byte> bytes);
std::string file_fingerprint(const std::filesystem::path& path);

template <class T, int Rank>
std::string fingerprint(const pskel::Array<T, Rank>& grid) {
  return std::to_string(grid.width()) + 'x' + std::to_string(grid.height()) + 'x' +
         std::to_string(grid.depth()) + ' ' + fingerprint(std::as_bytes(grid.span()));
}

// The cells go into the grid's own storage, so that every handle to it sees them.
template <class T, int Rank>
void take_over(pskel::Array<T, Rank> grid, const pskel::Array<T, Rank>& saved) {
  if (saved.size() != grid.size()) throw pskel::IoError("the checkpoint's grid has another size");
  std::ranges::copy(saved, grid.begin());
  grid.set_step(saved.step());
}

// For a simulation that is one grid.
template <class T, int Rank>
State state_of(const pskel::Array<T, Rank>& grid, std::function<Facts()> parameters) {
  return {std::move(parameters),
          [grid](const std::string& path, const std::string& text) {
            pskel::save_checkpoint(path, grid, text);
          },
          [grid](const std::string& path, const std::string& text) {
            take_over(grid, pskel::load_checkpoint<T, Rank>(path, text));
          },
          grid.size()};
}

}  // namespace app
