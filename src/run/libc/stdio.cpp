// <stdio.h>, apart from the printf and scanf families, and the streams of <wchar.h>.
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <cwchar>

#include "run/libc/format.h"
#include "run/libc/library.h"
#include "run/libc/structs.h"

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

Pointer getString(Process& p, Pointer to, int room, FILE* file) {
  if (room <= 0) return 0;
  const std::string line = readUntil(file, '\n', room - 1);
  if (line.empty() && room > 1) return 0;
  p.memory.writeString(to, line);
  return to;
}

// At the end of the file the buffer keeps what it held.
int64_t getDelimited(Process& p, Pointer bufferAt, Pointer roomAt, int delimiter, FILE* file) {
  constexpr uint64_t kFirstRoom = 120;
  const std::string line = readUntil(file, static_cast<unsigned char>(delimiter), UINT64_MAX);
  Pointer buffer = p.memory.loadPointer(bufferAt);
  const uint64_t room = buffer == 0 ? 0 : p.memory.loadWord(roomAt);
  if (room <= line.size()) {
    const uint64_t wanted = std::max(line.size() + 1, room == 0 ? kFirstRoom : 2 * room);
    buffer = room == 0 ? p.heap.allocate(wanted) : p.heap.resize(buffer, wanted);
    if (buffer == 0) {
      errno = ENOMEM;
      return -1;
    }
    p.memory.storePointer(bufferAt, buffer);
    p.memory.storeWord(roomAt, wanted);
  }
  if (line.empty()) return -1;
  p.memory.writeString(buffer, line);
  return std::ssize(line);
}

// The buffer needs to be mapped only as far as the input fills it.
uint64_t readItems(Process& p, Pointer to, uint64_t size, uint64_t count, FILE* file) {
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

uint64_t writeItems(Process& p, Pointer from, uint64_t size, uint64_t count, FILE* file) {
  return std::fwrite(
      outputBytes(p, fileno(file), from, saturatingProduct(count, size), size).data(), size, count,
      file);
}

void printError(Process& p, Pointer prefixAddress) {
  const char* prefix = prefixAddress == 0 ? "" : p.memory.cString(prefixAddress);
  std::fprintf(p.standardStream(kStandardError), "%s%s%s\n", prefix, *prefix != 0 ? ": " : "",
               std::strerror(p.lastError()));
}

// The program's buffer is never used: it could be freed while the host still writes to it.
int setBuffering(FILE* file, Pointer /*buffer*/, int mode) {
  return std::setvbuf(file, nullptr, mode, BUFSIZ);
}

Pointer reopen(Process& p, Pointer path, const char* mode, Pointer stream) {
  const char* name = path == 0 ? nullptr : p.memory.cString(path);
  return std::freopen(name, mode, p.streams.file(stream)) ? stream : 0;
}

Pointer temporaryName(Process& p, Pointer to) {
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

Pointer getWideString(Process& p, Pointer to, int room, FILE* file) {
  int length = 0;
  for (wint_t c = 0; length + 1 < room && c != L'\n' && (c = getWide(file)) != WEOF; ++length) {
    p.memory.store(to + length * sizeof(wchar_t), std::array<wint_t, 2>{c, 0});
  }
  return length == 0 ? 0 : to;
}

template <bool IsWide>
void addPositions(Library& library, const std::array<std::string_view, 2>& names) {
  library.add(names[0], [](Process& p, FILE* file, Pointer to) {
    const long position = std::ftell(file);
    Struct(p.memory, to, IsWide ? "q" : "l").set(position);
    return position < 0 ? -1 : 0;
  });
  library.add(names[1], [](Process& p, FILE* file, Pointer from) {
    return std::fseek(file, Struct(p.memory, from, IsWide ? "q" : "l").get(0), SEEK_SET);
  });
}

void addFiles(Library& library) {
  library.add("fopen fopen64", std::fopen);
  library.add("tmpfile tmpfile64", std::tmpfile);
  library.add("freopen freopen64", reopen);
  library.add("fdopen", [](Process& p, int descriptor, const char* mode) {
    return fdopen(p.streams.hostDescriptor(descriptor), mode);
  });
  library.add("fclose", [](Process& p, Pointer stream) { return p.streams.close(stream); });
  library.add("fileno", fileno);
  library.add("fflush", [](Process& p, Pointer stream) {
    return std::fflush(stream == 0 ? nullptr : p.streams.file(stream));
  });
  library.add("setvbuf", setBuffering);
  library.add("setbuf", [](FILE* file, Pointer buffer) {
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
  addPositions<false>(library, {"fgetpos", "fsetpos"});
  addPositions<true>(library, {"fgetpos64", "fsetpos64"});
  library.add("feof", std::feof);
  library.add("ferror", std::ferror);
  library.add("clearerr", std::clearerr);
  library.add("flockfile", [](Process& p, Pointer stream) {
    StreamLock& lock = p.streamLocks[stream];
    const uint64_t self = p.scheduler.current().id;
    p.scheduler.waitUntil([&] { return lock.count == 0 || lock.owner == self; });
    lock = {self, lock.count + 1};
  });
  library.add("funlockfile", [](Process& p, Pointer stream) { --p.streamLocks[stream].count; });
}

void addTransfers(Library& library) {
  library.add("fgetc getc getc_unlocked _IO_getc", std::fgetc);
  library.add("getchar getchar_unlocked", [](Process& p) { return std::fgetc(input(p)); });
  library.add("ungetc", std::ungetc);
  library.add("fgets", getString);
  library.add("getdelim", getDelimited);
  library.add("getline", [](Process& p, Pointer buffer, Pointer room, FILE* file) {
    return getDelimited(p, buffer, room, '\n', file);
  });
  library.add("fread", readItems);
  library.add("__fgets_chk", [](Process& p, Pointer to, uint64_t size, int room, FILE* file) {
    checkFits(std::max(room, 0), size);
    return getString(p, to, room, file);
  });
  library.add("__fread_chk",
              [](Process& p, Pointer to, uint64_t room, uint64_t size, uint64_t count, FILE* file) {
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
