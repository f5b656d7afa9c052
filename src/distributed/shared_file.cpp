#include "distributed/shared_file.hpp"

#include <array>

#include "pskel/runtime/error.hpp"

namespace pskel::detail {
namespace {

void check_io(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> message{};
  int length = 0;
  MPI_Error_string(status, message.data(), &length);
  throw IoError(message.data());
}

}  // namespace

SharedFile::SharedFile(const std::filesystem::path& path, int mode, Index start, Runs runs,
                       std::size_t item_bytes)
    : start_(start), runs_(std::move(runs)), item_bytes_(static_cast<Index>(item_bytes)) {
  check_io(MPI_File_open(MPI_COMM_SELF, path.c_str(), mode, MPI_INFO_NULL, &file_));
}

SharedFile::~SharedFile() { MPI_File_close(&file_); }

template <class Move>
void SharedFile::move(std::size_t bytes, const Move& move_some) {
  const Index run_bytes = runs_.length() * item_bytes_;
  for (Index moved = 0; moved < static_cast<Index>(bytes);) {
    const Index in_run = done_ % run_bytes;
    const auto some = static_cast<int>(
        smaller(smaller(run_bytes - in_run, static_cast<Index>(bytes) - moved), Index{1} << 30));
    MPI_Status status{};
    check_io(move_some(start_ + runs_.start(done_ / run_bytes) * item_bytes_ + in_run, moved, some,
                       status));
    int count = 0;
    MPI_Get_count(&status, MPI_BYTE, &count);
    if (count != some)
      throw IoError("MPI moved only a part of its cells: it was cut short, or the disk is full");
    moved += some;
    done_ += some;
  }
}

void SharedFile::read(std::span<std::byte> bytes) {
  move(bytes.size(), [&](MPI_Offset place, Index first, int count, MPI_Status& status) {
    return MPI_File_read_at(file_, place, &bytes[first], count, MPI_BYTE, &status);
  });
}

void SharedFile::write(std::span<const std::byte> bytes) {
  move(bytes.size(), [&](MPI_Offset place, Index first, int count, MPI_Status& status) {
    return MPI_File_write_at(file_, place, &bytes[first], count, MPI_BYTE, &status);
  });
  check_io(MPI_File_sync(file_));
}

}  // namespace pskel::detail
