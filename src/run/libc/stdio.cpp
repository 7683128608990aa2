// <stdio.h>, apart from the printf and scanf families, and the streams of <wchar.h>.
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <cwchar>

#include "run/libc/format.h"
#include "run/libc/library.h"

namespace dagcc::sim {

namespace {

using std::FILE;

FILE* input(Process& p) { return p.standardStream(kStandardInput); }
FILE* output(Process& p) { return p.standardStream(kStandardOutput); }

// Up to `limit` bytes, ending with the first `delimiter`.
std::string readUntil(FILE* file, int delimiter, uint64_t limit) {
  std::string line;
  while (line.size() < limit) {
    const int c = getc_unlocked(file);
    if (c == EOF) break;
    line += static_cast<char>(c);
    if (c == delimiter) break;
  }
  return line;
}

Address getString(Process& p, Address to, int room, FILE* file) {
  if (room <= 0) return 0;
  const std::string line = readUntil(file, '\n', room - 1);
  if (line.empty() && room > 1) return 0;
  p.memory.writeString(to, line);
  return to;
}

// At the end of the file the buffer keeps what it held.
int64_t getDelimited(Process& p, Address* buffer, uint64_t* room, int delimiter, FILE* file) {
  constexpr uint64_t kFirstRoom = 120;
  const std::string line = readUntil(file, static_cast<unsigned char>(delimiter), UINT64_MAX);
  const bool isNew = *buffer == 0 || *room == 0;
  if (isNew || *room <= line.size()) {
    const uint64_t wanted = std::max(line.size() + 1, isNew ? kFirstRoom : 2 * *room);
    const Address grown = isNew ? p.heap.allocate(wanted) : p.heap.resize(*buffer, wanted);
    if (grown == 0) {
      errno = ENOMEM;
      return -1;
    }
    *buffer = grown;
    *room = wanted;
  }
  if (line.empty()) return -1;
  p.memory.writeString(*buffer, line);
  return std::ssize(line);
}

// The buffer needs to be mapped only as far as the input fills it.
uint64_t readItems(Process& p, Address to, uint64_t size, uint64_t count, FILE* file) {
  const uint64_t wanted = saturatingProduct(count, size);
  uint64_t done = 0;
  while (done < wanted) {
    char piece[kPageSize];
    const uint64_t step = std::min(wanted - done, sizeof piece);
    const uint64_t got = std::fread(piece, 1, step, file);
    p.memory.write(to + done, {piece, got});
    done += got;
    if (got < step) break;
  }
  return size == 0 ? 0 : done / size;
}

uint64_t writeItems(Process& p, Address from, uint64_t size, uint64_t count, FILE* file) {
  return std::fwrite(p.memory.view(from, saturatingProduct(count, size)).data(), size, count, file);
}

void printError(Process& p, Address prefixAddress) {
  const char* prefix = prefixAddress == 0 ? "" : p.memory.cString(prefixAddress);
  std::fprintf(p.standardStream(kStandardError), "%s%s%s\n", prefix, *prefix != 0 ? ": " : "",
               std::strerror(toHostError(p.memory.load<int>(kErrno))));
}

// The program's buffer is never used: it could be freed while the host still writes to it.
int setBuffering(FILE* file, Address /*buffer*/, int mode) {
  return std::setvbuf(file, nullptr, mode, BUFSIZ);
}

Address reopen(Process& p, Address path, const char* mode, Address stream) {
  const char* name = path == 0 ? nullptr : p.memory.cString(path);
  return std::freopen(name, mode, p.streams.file(stream)) ? stream : 0;
}

Address temporaryName(Process& p, Address to) {
  constexpr uint64_t kRoom = 20;
  char name[kRoom] = "/tmp/fileXXXXXX";
  if (p.streams.closeDescriptor(p.streams.adoptDescriptor(mkstemp(name))) != 0) return 0;
  std::remove(name);
  if (to == 0) to = p.staticStorage("tmpnam", kRoom);
  p.memory.writeString(to, name);
  return to;
}

wint_t putWide(wchar_t c, FILE* file) {
  const std::string bytes = toMultibyte({&c, 1});
  return std::fwrite(bytes.data(), bytes.size(), 1, file) == 1 ? c : WEOF;
}

wint_t getWide(FILE* file) {
  std::mbstate_t state{};
  for (int c = std::getc(file); c != EOF; c = std::getc(file)) {
    const auto byte = static_cast<char>(c);
    wchar_t wide = 0;
    const auto status = static_cast<int64_t>(std::mbrtowc(&wide, &byte, 1, &state));
    if (status != -2) return status < 0 ? WEOF : wide;
  }
  return WEOF;
}

wint_t ungetWide(wint_t c, FILE* file) {
  const std::string bytes = c == WEOF ? "" : toMultibyte(std::wstring(1, c));
  for (size_t i = bytes.size(); i-- > 0;) std::ungetc(static_cast<unsigned char>(bytes[i]), file);
  return c;
}

Address getWideString(Process& p, Address to, int room, FILE* file) {
  int length = 0;
  for (wint_t c = 0; length + 1 < room && c != L'\n' && (c = getWide(file)) != WEOF; ++length) {
    p.memory.store(to + length * sizeof(wchar_t), std::array<wint_t, 2>{c, 0});
  }
  return length == 0 ? 0 : to;
}

void addFiles(Library& library) {
  library.addSymbol("stdin", {.variable = kStandardInput});
  library.addSymbol("stdout", {.variable = kStandardOutput});
  library.addSymbol("stderr", {.variable = kStandardError});
  library.add("fopen fopen64", std::fopen);
  library.add("tmpfile tmpfile64", std::tmpfile);
  library.add("freopen freopen64", reopen);
  library.add("fdopen", [](Process& p, int descriptor, const char* mode) {
    return fdopen(p.streams.hostDescriptor(descriptor), mode);
  });
  library.add("fclose", [](Process& p, Address stream) { return p.streams.close(stream); });
  library.add("fileno", fileno);
  library.add("fflush", [](Process& p, Address stream) {
    return std::fflush(stream == 0 ? nullptr : p.streams.file(stream));
  });
  library.add("setvbuf", setBuffering);
  library.add("setbuf", [](FILE* file, Address buffer) {
    setBuffering(file, buffer, buffer == 0 ? _IONBF : _IOFBF);
  });
  library.add("remove", static_cast<int (*)(const char*)>(std::remove));
  library.add("rename", std::rename);
  library.add("tmpnam", temporaryName);

  library.add("fseek fseeko fseeko64", std::fseek);
  library.add("ftell ftello ftello64", std::ftell);
  library.add("rewind", [](FILE* file) {
    std::fseek(file, 0, SEEK_SET);
    std::clearerr(file);
  });
  library.add("fgetpos fgetpos64",
              [](FILE* file, long* at) { return (*at = std::ftell(file)) < 0 ? -1 : 0; });
  library.add("fsetpos fsetpos64",
              [](FILE* file, const long* at) { return std::fseek(file, *at, SEEK_SET); });
  library.add("feof", std::feof);
  library.add("ferror", std::ferror);
  library.add("clearerr", std::clearerr);
  library.add("flockfile", [](Process& p, Address stream) {
    StreamLock& lock = p.streamLocks[stream];
    const uint64_t self = p.scheduler.current().id;
    p.scheduler.waitUntil([&] { return lock.count == 0 || lock.owner == self; });
    lock = {self, lock.count + 1};
  });
  library.add("funlockfile", [](Process& p, Address stream) { --p.streamLocks[stream].count; });
}

void addTransfers(Library& library) {
  library.add("fgetc getc getc_unlocked _IO_getc", std::fgetc);
  library.add("getchar getchar_unlocked", [](Process& p) { return std::fgetc(input(p)); });
  library.add("ungetc", std::ungetc);
  library.add("fgets", getString);
  library.add("getdelim", getDelimited);
  library.add("getline", [](Process& p, Address* buffer, uint64_t* room, FILE* file) {
    return getDelimited(p, buffer, room, '\n', file);
  });
  library.add("fread", readItems);
  library.add("__fgets_chk", [](Process& p, Address to, uint64_t size, int room, FILE* file) {
    checkFits(std::max(room, 0), size);
    return getString(p, to, room, file);
  });
  library.add("__fread_chk",
              [](Process& p, Address to, uint64_t room, uint64_t size, uint64_t count, FILE* file) {
                checkFits(saturatingProduct(count, size), room);
                return readItems(p, to, size, count, file);
              });

  library.add("fputc putc putc_unlocked _IO_putc", std::fputc);
  library.add("putchar putchar_unlocked",
              [](Process& p, int c) { return std::fputc(c, output(p)); });
  library.add("fputs", std::fputs);
  library.add("puts", [](Process& p, const char* s) { return std::fprintf(output(p), "%s\n", s); });
  library.add("fwrite", writeItems);
  library.add("perror", printError);

  library.add("fgetwc getwc", getWide);
  library.add("getwchar", [](Process& p) { return getWide(input(p)); });
  library.add("ungetwc", ungetWide);
  // A stream here accepts both bytes and wide characters, so any orientation is granted.
  library.add("fwide", [](FILE* /*file*/, int orientation) { return orientation; });
  library.add("fgetws", getWideString);
  library.add("fputwc putwc", putWide);
  library.add("putwchar", [](Process& p, wchar_t c) { return putWide(c, output(p)); });
  library.add("fputws", [](const wchar_t* text, FILE* file) {
    return std::fputs(toMultibyte(text).c_str(), file);
  });
}

}  // namespace

void addStdio(Library& library) {
  addFiles(library);
  addTransfers(library);
}

}  // namespace dagcc::sim
