#include "io/streams.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pskel/runtime/error.hpp"

namespace pskel::detail {
namespace {

// A file that is about to be replaced need not stay in the system's cache, and its pages then serve
// the draft. This is only advice: the file stays whole, and a refusal does no harm.
void release_cached_pages(const std::filesystem::path& path) {
  const std::unique_ptr<std::FILE, CloseFile> old(std::fopen(path.c_str(), "rbe"));
  if (old) posix_fadvise(fileno(old.get()), 0, 0, POSIX_FADV_DONTNEED);
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) throw_system_error();
  if (!S_ISREG(status.st_mode)) throw IoError("it is not a regular file");
  file_.reset(std::fopen(path.c_str(), "rbe"));
  if (!file_) throw_system_error();
  bytes_left_ = status.st_size;
}

void InputFile::read(void* destination, std::size_t bytes) {
  if (bytes == 0) return;
  if (bytes > bytes_left_ || std::fread(destination, 1, bytes, file_.get()) != bytes) {
    if (std::ferror(file_.get()) != 0) throw_system_error();
    throw IoError("it ends too soon");
  }
  bytes_left_ -= bytes;
}

std::string InputFile::read_rest() {
  std::string bytes(bytes_left_, '\0');
  read(bytes.data(), bytes.size());
  return bytes;
}

int InputFile::take() {
  if (bytes_left_ == 0) return EOF;
  const int byte = getc_unlocked(file_.get());
  if (byte == EOF && std::ferror(file_.get()) != 0) throw_system_error();
  if (byte != EOF) --bytes_left_;
  return byte;
}

int InputFile::peek() {
  const int byte = take();
  if (byte != EOF && std::ungetc(byte, file_.get()) != EOF) ++bytes_left_;
  return byte;
}

// The stream closes a descriptor of its own, so the draft keeps its lock until it has its name.
OutputFile::OutputFile(const std::filesystem::path& path)
    : draft_(path), file_(fdopen(fcntl(draft_.descriptor(), F_DUPFD_CLOEXEC, 0), "wb")) {
  if (!file_) throw_system_error();
}

void OutputFile::write(const void* source, std::size_t bytes) {
  constexpr std::size_t large = 16 << 20;
  if (bytes >= large) release_cached_pages(draft_.target());
  if (bytes > 0 && std::fwrite(source, 1, bytes, file_.get()) != bytes) throw_system_error();
}

void OutputFile::commit() {
  if (std::fclose(file_.release()) != 0) throw_system_error();
  draft_.commit();
}

}  // namespace pskel::detail
