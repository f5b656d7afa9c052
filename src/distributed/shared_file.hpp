// One rank's runs of a file that all the ranks read or write, through MPI-IO. Each opens the file
// by itself, so an error in one cannot leave the others waiting within MPI.
#pragma once

#include <mpi.h>

#include <filesystem>
#include <span>

#include "distributed/runs.hpp"

namespace pskel::detail {

class SharedFile {
 public:
  // The array starts `start` bytes into the file.
  SharedFile(const std::filesystem::path& path, int mode, Index start, Runs runs,
             std::size_t item_bytes);
  ~SharedFile();
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;

  // Each call goes on from where the last one stopped.
  void read(std::span<std::byte> bytes);

  // Returns once they are on the disk.
  void write(std::span<const std::byte> bytes);

 private:
  template <class Move>
  void move(std::size_t bytes, const Move& move_some);

  MPI_File file_{};
  Index start_;
  Runs runs_;
  Index item_bytes_;
  Index done_ = 0;
};

}  // namespace pskel::detail
