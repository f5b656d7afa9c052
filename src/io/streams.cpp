#include "io/streams.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <system_error>

#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

[[noreturn]] void throw_system_error() { throw IoError(std::generic_category().message(errno)); }

// Saving through a link must replace the file that it names, and keep the link.
std::filesystem::path follow_links(std::filesystem::path path) {
  constexpr int most_links = 40;
  for (int links = 0; links < most_links; ++links) {
    std::error_code is_no_link;
    const std::filesystem::path target = std::filesystem::read_symlink(path, is_no_link);
    if (is_no_link) return path;
    path = path.parent_path() / target;
  }
  throw IoError("its symbolic links form a loop");
}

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

OutputFile::OutputFile(const std::filesystem::path& path) : path_(follow_links(path)) {
  struct stat status{};
  if (stat(path_.c_str(), &status) == 0) {
    if (!S_ISREG(status.st_mode)) throw IoError("it is not a regular file");
    // A rename would replace even a file that its owner has made read-only.
    if (access(path_.c_str(), W_OK) != 0) throw_system_error();
  } else if (errno != ENOENT) {
    throw_system_error();
  }

  // The draft lies in the same folder, because only there is a rename sure to be atomic.
  static std::atomic<unsigned> drafts = 0;
  for (std::FILE* opened = nullptr; opened == nullptr; file_.reset(opened)) {
    draft_ = path_.parent_path() / text(".pskel-", getpid(), '-', drafts++, ".tmp");
    opened = std::fopen(draft_.c_str(), "wbxe");
    if (opened == nullptr && errno != EEXIST) throw_system_error();
  }
}

OutputFile::~OutputFile() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

void OutputFile::write(const void* source, std::size_t bytes) {
  constexpr std::size_t large = 16 << 20;
  if (bytes >= large) release_cached_pages(path_);
  if (bytes > 0 && std::fwrite(source, 1, bytes, file_.get()) != bytes) throw_system_error();
}

const std::filesystem::path& OutputFile::share_draft() {
  if (std::fflush(file_.get()) != 0) throw_system_error();
  return draft_;
}

void OutputFile::commit() {
  const int descriptor = fileno(file_.get());
  // Some file systems have no permissions to keep, so a refusal is no error.
  if (struct stat old{}; stat(path_.c_str(), &old) == 0) fchmod(descriptor, old.st_mode & 0777);
  if (std::fflush(file_.get()) != 0 || fsync(descriptor) != 0 ||
      std::fclose(file_.release()) != 0 || std::rename(draft_.c_str(), path_.c_str()) != 0) {
    throw_system_error();
  }
  draft_.clear();
}

}  // namespace pskel::detail
