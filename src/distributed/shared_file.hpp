// One process's stretches of a file that all the processes read or write. Each opens the file by
// itself, so an error in one cannot leave the others waiting.
#pragma once

#include <filesystem>
#include <span>

#include "distributed/stretches.hpp"
#include "io/descriptor.hpp"

namespace pskel::detail {

class SharedFile {
 public:
  // `mode` is O_RDONLY or O_WRONLY. The array starts `start` bytes into the file.
  SharedFile(const std::filesystem::path& path, int mode, Index start, Stretches stretches,
             std::size_t item_bytes);

  // Of the whole file.
  Index size() const;

  // Each call goes on from where the last one stopped.
  void read(std::span<std::byte> bytes);

  // Returns once they are on the disk.
  void write(std::span<const std::byte> bytes);

 private:
  template <class Move>
  void move(std::size_t bytes, const Move& move_some);

  Descriptor file_;
  Index start_;
  Stretches stretches_;
  Index item_bytes_;
  Index done_ = 0;
};

}  // namespace pskel::detail
