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
    const std::string_view specification = format_.rest();
    format_.accept('%');
    const std::optional<unsigned> position = format_.position();
    const bool discards = format_.accept('*');
    const int width = format_.number();
    const bool allocates = format_.accept('m');
    const bool isLongDouble = !process_.longDoubleIsDouble && format_.atLongDouble();
    const FormatReader::Length length = format_.length(process_.memory.wordBytes);
    const char letter = format_.takeLetter();
    if (letter == '%') return scan("%%");

    const auto isOneOf = [&](std::string_view set) { return set.find(letter) != set.npos; };
    const bool isReal = isOneOf("aefgAEFG");
    ScalarType target;
    if (isOneOf("diouxXn")) target = {ScalarType::Integer, length.bytes};
    if (isReal && !isLongDouble) target = length.isLong ? kTypeOf<double> : kTypeOf<float>;
    const Pointer to = discards ? Pointer()
                                : arguments_.pointer(position ? *position : next_++,
                                                     format_.since(specification), target);
    if (letter == 'n') {
      if (!discards) process_.memory.storeInteger(to, consumed_, length.bytes);
      return true;
    }
    const std::string start = width == 0 ? "%" : fmt::format("%{}", width);
    const std::optional<std::string> value =
        isReal && isLongDouble ? longDouble(start) : read(start, letter, length);
    if (!value || discards) return value.has_value();
    const Pointer destination = allocates ? process_.heap.allocate(value->size()) : to;
    process_.memory.write(destination, *value);
    if (allocates) process_.memory.storePointer(to, destination);
    ++assigned_;
    return true;
  }

  // The bytes to store for one conversion.
  std::optional<std::string> read(const std::string& start, char letter,
                                  FormatReader::Length length) {
    const auto isOneOf = [&](std::string_view set) { return set.find(letter) != set.npos; };
    if (isOneOf("diouxX")) return number<uint64_t>(start + 'l' + letter, length.bytes);
    if (letter == 'p') return number<void*>(start + letter, process_.memory.wordBytes);
    if (isOneOf("aefgAEFG")) {
      return length.isLong ? number<double>(start + "lf", 8) : number<float>(start + 'f', 4);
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
    return length.isLong ? widened(text) : text;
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
