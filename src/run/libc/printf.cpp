// The printf family. The format is parsed here, so that every argument is fetched from the
// program's memory and checked; the host's snprintf then converts one number at a time.
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <set>

#include "run/libc/format.h"
#include "run/libc/library.h"
#include "support/bits.h"

namespace dagcc::sim {

namespace {

class Printer {
 public:
  Printer(Process& process, std::string_view format, const Arguments& arguments)
      : process_(process),
        memory_(process.memory),
        format_(format),
        arguments_(arguments),
        hasLongDouble_(!process.longDoubleIsDouble) {
    if (process.platform.passesPairs) findNumberedPairs(format_);
  }

  std::string run() {
    while (!format_.atEnd()) {
      text_ += format_.takePlainText();
      start_ = format_.rest();
      if (!format_.accept('%') || convert()) continue;
      process_.processor.undefinedBehaviour(fmt::format(
          "'{}' is not a conversion; write %% for a percent sign", format_.since(start_)));
      text_ += format_.since(start_);
    }
    return std::move(text_);
  }

  bool forbidsCount = false;
  std::vector<std::pair<Pointer, uint64_t>> sources;  // The strings that were printed.

 private:
  // In a format such as "%2$d %1$Lf", each long double moves the later arguments on by a slot.
  void findNumberedPairs(FormatReader format) {
    while (!format.atEnd()) {
      format.takePlainText();
      if (!format.accept('%')) continue;
      const std::optional<unsigned> position = format.position();
      format.takeAny("-+ #'I*$.0123456789");
      if (position && format.atLongDouble()) numberedPairs_.insert(*position);
      format.accept('%');
    }
  }

  unsigned argumentAt(std::optional<unsigned> position) {
    if (!position) return next_++;
    return *position + std::distance(numberedPairs_.begin(), numberedPairs_.lower_bound(*position));
  }

  Quad quadArgument(std::optional<unsigned> position) {
    if (!process_.platform.passesPairs)
      return memory_.load<Quad>(argument(position, {ScalarType::Pointer}).pointer());
    const unsigned slot = argumentAt(position);
    if (!position) ++next_;
    const auto word = [&](unsigned i) {
      return arguments_.get(slot + i, {kTypeOf<uint64_t>, format_.since(start_)}).bits;
    };
    const uint64_t low = word(0);
    return std::bit_cast<Quad>(joinWords(low, word(1)));
  }

  Scalar argument(std::optional<unsigned> position, ScalarType type) {
    return arguments_.get(argumentAt(position), {type, format_.since(start_)});
  }

  int amount() {
    if (!format_.accept('*')) return format_.number();
    return static_cast<int>(argument(format_.position(), kTypeOf<int>).bits);
  }

  bool convert() {
    const std::optional<unsigned> position = format_.position();
    flags_ = format_.takeAny("-+ #0'I");
    width_ = amount();
    precision_ = format_.accept('.') ? amount() : -1;
    const bool isLongDouble = hasLongDouble_ && format_.atLongDouble();
    const auto [size, isLong] = format_.length(memory_.wordBytes);
    const char letter = format_.takeLetter();
    const auto isOneOf = [&](std::string_view set) { return set.find(letter) != set.npos; };
    const auto integer = [&](unsigned bytes) {
      return argument(position, {ScalarType::Integer, std::max(bytes, 4U)}).bits;
    };
    const auto pointer = [&] { return argument(position, {ScalarType::Pointer}).pointer(); };

    if (isOneOf("di")) {
      number("l", letter, signExtend(integer(size), 8 * size));
    } else if (isOneOf("ouxXbB")) {
      number("l", letter, truncateTo(integer(size), 8 * size));
    } else if (isOneOf("eEfFgGaA") && isLongDouble) {
      longDouble(letter, quadArgument(position));
    } else if (isOneOf("eEfFgGaA")) {
      number("", letter, std::bit_cast<double>(argument(position, kTypeOf<double>).bits));
    } else if (isOneOf("sS")) {
      string(pointer(), isLong || letter == 'S');
    } else if (isOneOf("cC")) {
      const auto c = static_cast<wchar_t>(integer(sizeof(int)));
      pad(isLong || letter == 'C' ? toMultibyte({&c, 1}) : std::string(1, static_cast<char>(c)));
    } else if (letter == 'p') {
      number("", letter, std::bit_cast<void*>(pointer().address));
    } else if (letter == 'n') {
      if (forbidsCount) stop(Signal::Abort, "%n in writable segment detected");
      memory_.storeInteger(pointer(), text_.size(), size);
    } else if (letter == 'm') {
      pad(std::strerror(process_.lastError()));
    } else if (letter == '%') {
      text_ += '%';
    } else {
      return false;
    }
    return true;
  }

  template <class T>
  void number(std::string_view modifier, char letter, T value) {
    const std::string format = fmt::format("%{}*.*{}{}", flags_, modifier, letter);
    const size_t start = text_.size();
    for (size_t room = 40, needed = 0;; room = needed) {
      text_.resize(start + room);
      needed = std::max(
          0, std::snprintf(&text_[start], room + 1, format.c_str(), width_, precision_, value));
      if (needed <= room) return text_.resize(start + needed);
    }
  }

  bool hasFlag(char flag) const { return flags_.find(flag) != std::string_view::npos; }

  std::string digitsOf(char letter, int precision, Quad value) const {
    const std::string format =
        precision < 0 ? fmt::format("%{}", letter) : fmt::format("%.{}{}", precision, letter);
    std::string digits(std::max(0, formatQuad(nullptr, 0, format.c_str(), value)), 0);
    formatQuad(digits.data(), digits.size() + 1, format.c_str(), value);
    return digits;
  }

  // `%#g` is `%e` or `%f`, whichever `%g` would choose, since those keep their trailing zeros.
  std::string alternateForm(char letter, Quad value) const {
    std::string digits = digitsOf(letter, precision_, value);
    if (letter == 'g' || letter == 'G') {
      const int significant = precision_ < 0 ? 6 : std::max(precision_, 1);
      digits = digitsOf(letter == 'g' ? 'e' : 'E', significant - 1, value);
      const int exponent = std::stoi(digits.substr(digits.find_first_of("eE") + 1));
      if (exponent >= -4 && exponent < significant)
        digits = digitsOf('f', significant - 1 - exponent, value);
    }
    const size_t end = digits.find_first_of(letter == 'a' || letter == 'A' ? "pP" : "eE");
    if (digits.find('.') == std::string::npos) digits.insert(std::min(end, digits.size()), ".");
    return digits;
  }

  // The host's conversion takes a precision, but no flags and no width.
  void longDouble(char letter, Quad value) {
    const bool isFinite = __builtin_isfinite(value);
    std::string field = hasFlag('#') && isFinite ? alternateForm(letter, value)
                                                 : digitsOf(letter, precision_, value);
    if (!field.starts_with('-')) field.insert(0, hasFlag('+') ? "+" : hasFlag(' ') ? " " : "");
    if (hasFlag('0') && !hasFlag('-') && isFinite && width_ > std::ssize(field)) {
      const size_t prefix =
          field.find_first_not_of("-+ ") + (letter == 'a' || letter == 'A' ? 2 : 0);
      field.insert(prefix, width_ - field.size(), '0');
    }
    pad(field);
  }

  void string(Pointer address, bool isWide) {
    const uint64_t limit = precision_ < 0 ? UINT64_MAX : precision_;
    if (address == 0) {
      process_.processor.undefinedBehaviour("the argument for '%s' is a null pointer");
      return pad(limit >= 6 ? "(null)" : "");
    }
    if (!isWide) {
      const std::string_view text = memory_.string(address, limit);
      sources.emplace_back(address, text.size());
      return pad(text);
    }
    std::string text;
    for (const wchar_t c : wideString(memory_, address, limit)) {
      const std::string bytes = toMultibyte({&c, 1});
      if (text.size() + bytes.size() > limit) break;
      text += bytes;
    }
    pad(text);
  }

  void pad(std::string_view field) {
    const int64_t blanks = std::max<int64_t>(std::abs(int64_t{width_}) - std::ssize(field), 0);
    const bool isLeftAligned = width_ < 0 || hasFlag('-');
    text_.append(isLeftAligned ? 0 : blanks, ' ');
    text_.append(field);
    text_.append(isLeftAligned ? blanks : 0, ' ');
  }

  Process& process_;
  const Memory& memory_;
  FormatReader format_;
  const Arguments& arguments_;
  bool hasLongDouble_;
  std::set<unsigned> numberedPairs_;
  unsigned next_ = 0;
  std::string text_;
  // Of the conversion being made.
  std::string_view start_;  // The format, from its `%` on.
  std::string_view flags_;
  int width_ = 0;
  int precision_ = -1;
};

int lengthOf(std::string_view text) {
  if (text.size() <= INT_MAX) return static_cast<int>(text.size());
  errno = EOVERFLOW;
  return -1;
}

int emit(std::FILE* file, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), file) == text.size() ? lengthOf(text) : -1;
}

// `List` is Arguments for the plain functions and VaList for their `v` forms.
template <class List>
struct Family {
  static int toStream(Process& p, std::FILE* file, const char* format, List list) {
    return emit(file, Printer(p, format, list).run());
  }
  static int toOutput(Process& p, const char* format, List list) {
    return toStream(p, p.standardStream(kStandardOutput), format, list);
  }
  static int toDescriptor(Process& p, int descriptor, const char* format, List list) {
    const std::string text = Printer(p, format, list).run();
    return static_cast<int>(write(p.streams.hostDescriptor(descriptor), text.data(), text.size()));
  }
  static int toBuffer(Process& p, Pointer to, uint64_t room, const char* format, List list) {
    Printer printer(p, format, list);
    const std::string text = printer.run();
    for (const auto& [source, bytes] : printer.sources)
      checkDisjoint(p, to, std::min(room, text.size() + 1), source, bytes);
    if (room > 0) p.memory.writeString(to, std::string_view(text).substr(0, room - 1));
    return lengthOf(text);
  }
  static int toString(Process& p, Pointer to, const char* format, List list) {
    return toBuffer(p, to, UINT64_MAX, format, list);
  }
  static int toHeap(Process& p, Pointer result, const char* format, List list) {
    const std::string text = Printer(p, format, list).run();
    const Pointer block = p.heap.allocate(text.size() + 1);
    p.memory.storePointer(result, block);
    if (block == 0) return -1;
    p.memory.writeString(block, text);
    return lengthOf(text);
  }

  static int wideToStream(Process& p, std::FILE* file, const wchar_t* format, List list) {
    const std::string text = Printer(p, toMultibyte(format), list).run();
    return emit(file, text) < 0 ? -1 : static_cast<int>(toWide(text).size());
  }
  static int wideToOutput(Process& p, const wchar_t* format, List list) {
    return wideToStream(p, p.standardStream(kStandardOutput), format, list);
  }
  static int wideToBuffer(Process& p, Pointer to, uint64_t room, const wchar_t* format, List list) {
    const std::wstring text = toWide(Printer(p, toMultibyte(format), list).run());
    return storeWide(p.memory, to, room, text) ? static_cast<int>(text.size()) : -1;
  }

  static void addTo(Library& library, const std::array<std::string_view, 9>& names) {
    library.add(names[0], toOutput);
    library.add(names[1], toStream);
    library.add(names[2], toDescriptor);
    library.add(names[3], toString);
    library.add(names[4], toBuffer);
    library.add(names[5], toHeap);
    library.add(names[6], wideToOutput);
    library.add(names[7], wideToStream);
    library.add(names[8], wideToBuffer);
  }
};

// The forms of _FORTIFY_SOURCE. If `isStrict`, a format that an attacker could have written may not
// have `%n`.
template <class List>
struct Fortified {
  static std::string print(Process& p, int isStrict, const char* format, const List& list) {
    Printer printer(p, format, list);
    printer.forbidsCount =
        isStrict > 0 && p.memory.allows(p.memory.addressOf(format), Access::Write);
    return printer.run();
  }

  static void addTo(Library& library, const std::array<std::string_view, 4>& names) {
    library.add(names[0], [](Process& p, int isStrict, const char* format, List list) {
      return emit(p.standardStream(kStandardOutput), print(p, isStrict, format, list));
    });
    library.add(names[1], [](Process& p, std::FILE* file, int isStrict, const char* format,
                             List list) { return emit(file, print(p, isStrict, format, list)); });
    library.add(names[2], [](Process& p, Pointer to, int isStrict, uint64_t size,
                             const char* format, List list) {
      const std::string text = print(p, isStrict, format, list);
      checkFits(text.size() + 1, size);
      p.memory.writeString(to, text);
      return lengthOf(text);
    });
    library.add(names[3], [](Process& p, Pointer to, uint64_t room, int isStrict, uint64_t size,
                             const char* format, List list) {
      checkFits(room, size);
      const std::string text = print(p, isStrict, format, list);
      if (room > 0) p.memory.writeString(to, std::string_view(text).substr(0, room - 1));
      return lengthOf(text);
    });
  }
};

}  // namespace

void addPrintf(Library& library) {
  Fortified<Arguments>::addTo(library,
                              {"__printf_chk", "__fprintf_chk", "__sprintf_chk", "__snprintf_chk"});
  Fortified<VaList>::addTo(
      library, {"__vprintf_chk", "__vfprintf_chk", "__vsprintf_chk", "__vsnprintf_chk"});
  Family<Arguments>::addTo(library, {"printf", "fprintf", "dprintf", "sprintf", "snprintf",
                                     "asprintf", "wprintf", "fwprintf", "swprintf"});
  Family<VaList>::addTo(library, {"vprintf", "vfprintf", "vdprintf", "vsprintf", "vsnprintf",
                                  "vasprintf", "vwprintf", "vfwprintf", "vswprintf"});
}

}  // namespace dagcc::sim
