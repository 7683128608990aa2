// The scanf family. The host's scanf reads one conversion at a time into the host's memory, and
// the value is then stored, with the usual checks, into the program's.
#include "run/libc/format.h"
#include "run/libc/library.h"

namespace dagcc::sim {

namespace {

// Either a stream or a string.
struct Input {
  std::FILE* file = nullptr;
  const char* text = nullptr;
};

class Reader {
 public:
  Reader(Process& process, Input input, std::string_view format, const Arguments& arguments)
      : process_(process), input_(input), format_(format), arguments_(arguments) {}

  int run() {
    while (!format_.atEnd()) {
      const std::string plain(format_.takePlainText());
      const bool matched = plain.empty() ? convert() : scan(plain);
      if (!matched) return reachedEnd_ && assigned_ == 0 ? EOF : assigned_;
    }
    return assigned_;
  }

 private:
  // Runs the host's scanf on one directive, with its destination if it has one.
  template <class... Destination>
  bool scan(const std::string& directive, Destination... destination) {
    const std::string format = directive + "%n";
    int used = -1;
    const int status =
        input_.file ? std::fscanf(input_.file, format.c_str(), destination..., &used)
                    : std::sscanf(input_.text + consumed_, format.c_str(), destination..., &used);
    reachedEnd_ = status == EOF;
    if (used >= 0) consumed_ += used;
    return used >= 0;
  }

  bool convert() {
    format_.accept('%');
    const std::optional<unsigned> position = format_.position();
    const bool discards = format_.accept('*');
    const int width = format_.number();
    const bool allocates = format_.accept('m');
    const bool isLongDouble = !process_.longDoubleIsDouble && format_.atLongDouble();
    const unsigned size = format_.size();
    const char letter = format_.takeLetter();
    if (letter == '%') return scan("%%");

    const Address to = discards ? 0 : arguments_.integer(position ? *position : next_++);
    if (letter == 'n') {
      if (!discards) storeInteger(process_.memory, to, consumed_, size);
      return true;
    }
    const std::string start = width == 0 ? "%" : fmt::format("%{}", width);
    const bool isReal = std::string_view("aefgAEFG").find(letter) != std::string_view::npos;
    const std::optional<std::string> value =
        isReal && isLongDouble ? longDouble(start) : read(start, letter, size);
    if (!value || discards) return value.has_value();
    const Address destination = allocates ? process_.heap.allocate(value->size()) : to;
    process_.memory.write(destination, *value);
    if (allocates) process_.memory.store(to, destination);
    ++assigned_;
    return true;
  }

  // The bytes to store for one conversion.
  std::optional<std::string> read(const std::string& start, char letter, unsigned size) {
    const auto isOneOf = [&](std::string_view set) { return set.find(letter) != set.npos; };
    if (isOneOf("diouxX")) return number<uint64_t>(start + 'l' + letter, size);
    if (letter == 'p') return number<void*>(start + letter, sizeof(Address));
    if (isOneOf("aefgAEFG")) {
      return size == 8 ? number<double>(start + "lf", size) : number<float>(start + 'f', 4);
    }
    if (!isOneOf("cs[")) return std::nullopt;
    if (letter == 's') scan(" ");
    const int from = consumed_;
    const std::string directive = start + 'm' + letter + (letter == '[' ? scanSet() : "");
    char* allocated = nullptr;
    if (!scan(directive, &allocated)) return std::nullopt;
    std::string text(allocated, consumed_ - from);
    std::free(allocated);
    if (letter != 'c') text += '\0';
    return size == 8 ? widened(text) : text;
  }

  template <class T>
  std::optional<std::string> number(const std::string& directive, unsigned size) {
    T value{};
    if (!scan(directive, &value)) return std::nullopt;
    return std::string(reinterpret_cast<const char*>(&value), size);
  }

  // The host's scanf has no conversion for it. So this reads all that could be part of a number,
  // and puts back what is not.
  std::optional<std::string> longDouble(const std::string& start) {
    char* allocated = nullptr;
    scan(" ");
    if (!scan(start + "m[-+.0-9a-fA-FxXpPiInNtTyY]", &allocated)) return std::nullopt;
    const std::string text = allocated;
    std::free(allocated);
    char* end = nullptr;
    const Quad value = parseQuad(text.c_str(), &end);
    for (const char* rest = text.c_str() + text.size(); rest != end; --consumed_) {
      --rest;
      if (input_.file) std::ungetc(*rest, input_.file);
    }
    if (end == text.c_str()) return std::nullopt;
    return std::string(reinterpret_cast<const char*>(&value), sizeof value);
  }

  // The rest of a `[...]`. A `]` that comes first is a member.
  std::string scanSet() {
    const size_t end = format_.rest().find(']', format_.rest().starts_with('^') ? 2 : 1);
    return std::string(format_.take(end == std::string_view::npos ? end : end + 1));
  }

  static std::string widened(std::string_view text) {
    std::string bytes;
    while (!text.empty()) {
      wchar_t wide = L'?';
      text.remove_prefix(std::max(std::mbtowc(&wide, text.data(), text.size()), 1));
      bytes.append(reinterpret_cast<const char*>(&wide), sizeof wide);
    }
    return bytes;
  }

  Process& process_;
  Input input_;
  FormatReader format_;
  const Arguments& arguments_;
  unsigned next_ = 0;
  int assigned_ = 0;
  int consumed_ = 0;
  bool reachedEnd_ = false;
};

// `List` is Arguments for the plain functions and VaList for their `v` forms.
template <class List>
void addFamily(Library& library, const std::array<std::string_view, 6>& names) {
  library.add(names[0], [](Process& p, const char* format, List list) {
    return Reader(p, {.file = p.standardStream(kStandardInput)}, format, list).run();
  });
  library.add(names[1], [](Process& p, std::FILE* file, const char* format, List list) {
    return Reader(p, {.file = file}, format, list).run();
  });
  library.add(names[2], [](Process& p, const char* text, const char* format, List list) {
    return Reader(p, {.text = text}, format, list).run();
  });
  library.add(names[3], [](Process& p, const wchar_t* text, const wchar_t* format, List list) {
    return Reader(p, {.text = toMultibyte(text).c_str()}, toMultibyte(format), list).run();
  });
  library.add(names[4], [](Process& p, const wchar_t* format, List list) {
    return Reader(p, {.file = p.standardStream(kStandardInput)}, toMultibyte(format), list).run();
  });
  library.add(names[5], [](Process& p, std::FILE* file, const wchar_t* format, List list) {
    return Reader(p, {.file = file}, toMultibyte(format), list).run();
  });
}

}  // namespace

void addScanf(Library& library) {
  addFamily<Arguments>(
      library, {"scanf __isoc99_scanf", "fscanf __isoc99_fscanf", "sscanf __isoc99_sscanf",
                "swscanf __isoc99_swscanf", "wscanf __isoc99_wscanf", "fwscanf __isoc99_fwscanf"});
  addFamily<VaList>(library, {"vscanf __isoc99_vscanf", "vfscanf __isoc99_vfscanf",
                              "vsscanf __isoc99_vsscanf", "vswscanf __isoc99_vswscanf",
                              "vwscanf __isoc99_vwscanf", "vfwscanf __isoc99_vfwscanf"});
}

}  // namespace dagcc::sim
