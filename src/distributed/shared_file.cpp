#include "distributed/shared_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

namespace pskel::detail {

SharedFile::SharedFile(const std::filesystem::path& path, int mode, Index start,
                       Stretches stretches, std::size_t item_bytes)
    : start_(start), stretches_(std::move(stretches)), item_bytes_(static_cast<Index>(item_bytes)) {
  // NFS remembers which file a name stood for, until the folder is opened anew.
  const Descriptor folder(open((path.parent_path() / ".").c_str(), O_RDONLY | O_CLOEXEC));
  file_ = Descriptor(open(path.c_str(), mode | O_CLOEXEC));
  if (!file_.is_open()) throw_system_error();
}

Index SharedFile::size() const {
  struct stat status{};
  if (fstat(file_.get(), &status) != 0) throw_system_error();
  return status.st_size;
}

template <class Move>
void SharedFile::move(std::size_t bytes, const Move& move_some) {
  const Index stretch_bytes = stretches_.length() * item_bytes_;
  for (Index moved = 0; moved < static_cast<Index>(bytes);) {
    const Index in_run = done_ % stretch_bytes;
    const Index place = start_ + stretches_.start(done_ / stretch_bytes) * item_bytes_ + in_run;
    const Index count =
        move_some(place, moved, smaller(stretch_bytes - in_run, static_cast<Index>(bytes) - moved));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw_system_error();
    if (count == 0) throw IoError("it ends too soon");
    moved += count;
    done_ += count;
  }
}

void SharedFile::read(std::span<std::byte> bytes) {
  move(bytes.size(), [&](Index place, Index first, Index count) {
    return pread(file_.get(), &bytes[first], count, place);
  });
}

void SharedFile::write(std::span<const std::byte> bytes) {
  move(bytes.size(), [&](Index place, Index first, Index count) {
    return pwrite(file_.get(), &bytes[first], count, place);
  });
  if (fsync(file_.get()) != 0) throw_system_error();
}

}  // namespace pskel::detail
