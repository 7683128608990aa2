#include "driver/system/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "support/file.h"

namespace dagcc::driver {
namespace {

bool isRegularFile(const std::string& path) {
  struct stat status{};
  return path != "-" && stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

}  // namespace

PendingFile::PendingFile(const std::string& destination)
    : destination_(destination), path_(destination) {
  namespace fs = std::filesystem;
  std::error_code error;
  const bool isNew = !fs::exists(fs::symlink_status(destination, error));
  // A symbolic link such as /dev/stdout may lead to a regular file, which must not be replaced.
  if (!isNew && (!isRegularFile(destination) || destination.starts_with("/dev/"))) return;
  deferred_.emplace();
  const fs::path real = fs::weakly_canonical(fs::absolute(destination, error), error);
  if (error || access(real.parent_path().c_str(), W_OK) != 0) return;
  destination_ = real;
  path_ = real.parent_path() / fmt::format(".dagcc-{}", getpid());
}

PendingFile::~PendingFile() {
  const int reason = errno;
  if (path_ != destination_) unlink(path_.c_str());
  errno = reason;
}

bool PendingFile::isUnwritten() const { return access(path_.c_str(), F_OK) != 0; }

bool PendingFile::commit() {
  return path_ == destination_ || rename(path_.c_str(), destination_.c_str()) == 0;
}

bool writeFile(const std::string& path, std::string_view bytes) {
  struct stat earlier{};
  const bool exists = stat(path.c_str(), &earlier) == 0;
  if (exists && access(path.c_str(), W_OK) != 0) return false;
  PendingFile file(path);
  const int descriptor = open(file.path().c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC,
                              exists ? earlier.st_mode & 0777 : 0666);
  if (descriptor < 0) return false;
  const bool isWritten = writeAll(descriptor, bytes);
  return close(descriptor) == 0 && isWritten && file.commit();
}

void checkOutput(const std::string& path, const Compiler& compiler) {
  if (!isRegularFile(path)) return;
  const std::string identity = fileIdentity(path);
  const auto refuseIf = [&](const std::string& input) {
    if (fileIdentity(input == "-" ? "/dev/stdin" : input) == identity)
      usageError("the output '{}' would overwrite the input '{}'", path, input);
  };
  for (const Input& input : compiler.invocation.inputs) refuseIf(input.path);
  for (const SourceFile& file : compiler.files.all()) refuseIf(file.path);
  // This catches the mistake `dagcc -o main.c util.c`.
  if ((path.ends_with(".c") || path.ends_with(".h")) &&
      compiler.invocation.stage != Stage::Preprocessed)
    usageError("the output '{}' would overwrite a source file", path);
}

void writeOutput(const std::string& path, std::string_view bytes, Diagnostics& diagnostics) {
  if (path == "-" ? writeAll(STDOUT_FILENO, bytes) : writeFile(path, bytes)) return;
  const std::string what = path == "-" ? "to standard output" : fmt::format("'{}'", path);
  diagnostics.fatal({}, "cannot write {}: {}", what, std::strerror(errno));
}

}  // namespace dagcc::driver
