// Translates errno values between the host and the program.
#include <algorithm>
#include <cerrno>

#include "run/libc/platform.h"

namespace dagcc::sim {

namespace {

struct ErrorNumber {
  int host;
  int sunway;
};

// Those left out are the same on every Linux.
constexpr ErrorNumber kErrors[] = {
    {EDEADLK, 11},
    {EAGAIN, 35},
    {EINPROGRESS, 36},
    {EALREADY, 37},
    {ENOTSOCK, 38},
    {EDESTADDRREQ, 39},
    {EMSGSIZE, 40},
    {EPROTOTYPE, 41},
    {ENOPROTOOPT, 42},
    {EPROTONOSUPPORT, 43},
    {ESOCKTNOSUPPORT, 44},
    {EOPNOTSUPP, 45},
    {EPFNOSUPPORT, 46},
    {EAFNOSUPPORT, 47},
    {EADDRINUSE, 48},
    {EADDRNOTAVAIL, 49},
    {ENETDOWN, 50},
    {ENETUNREACH, 51},
    {ENETRESET, 52},
    {ECONNABORTED, 53},
    {ECONNRESET, 54},
    {ENOBUFS, 55},
    {EISCONN, 56},
    {ENOTCONN, 57},
    {ESHUTDOWN, 58},
    {ETOOMANYREFS, 59},
    {ETIMEDOUT, 60},
    {ECONNREFUSED, 61},
    {ELOOP, 62},
    {ENAMETOOLONG, 63},
    {EHOSTDOWN, 64},
    {EHOSTUNREACH, 65},
    {ENOTEMPTY, 66},
    {EUSERS, 68},
    {EDQUOT, 69},
    {ESTALE, 70},
    {EREMOTE, 71},
    {ENOLCK, 77},
    {ENOSYS, 78},
    {ENOMSG, 80},
    {EIDRM, 81},
    {ENOSR, 82},
    {ETIME, 83},
    {EBADMSG, 84},
    {EPROTO, 85},
    {ENODATA, 86},
    {ENOSTR, 87},
    {ECHRNG, 88},
    {EL2NSYNC, 89},
    {EL3HLT, 90},
    {EL3RST, 91},
    {ENOPKG, 92},
    {ELNRNG, 93},
    {EUNATCH, 94},
    {ENOCSI, 95},
    {EL2HLT, 96},
    {EBADE, 97},
    {EBADR, 98},
    {EXFULL, 99},
    {ENOANO, 100},
    {EBADRQC, 101},
    {EBADSLT, 102},
    {EBFONT, 104},
    {ENONET, 105},
    {ENOLINK, 106},
    {EADV, 107},
    {ESRMNT, 108},
    {ECOMM, 109},
    {EMULTIHOP, 110},
    {EDOTDOT, 111},
    {EOVERFLOW, 112},
    {ENOTUNIQ, 113},
    {EBADFD, 114},
    {EREMCHG, 115},
    {EILSEQ, 116},
    {ELIBACC, 122},
    {ELIBBAD, 123},
    {ELIBSCN, 124},
    {ELIBMAX, 125},
    {ELIBEXEC, 126},
    {ERESTART, 127},
    {ESTRPIPE, 128},
    {ENOMEDIUM, 129},
    {EMEDIUMTYPE, 130},
    {ECANCELED, 131},
    {ENOKEY, 132},
    {EKEYEXPIRED, 133},
    {EKEYREVOKED, 134},
    {EKEYREJECTED, 135},
    {EOWNERDEAD, 136},
    {ENOTRECOVERABLE, 137},
    {ERFKILL, 138},
    {EHWPOISON, 139},
};

}  // namespace

int toProgramError(const Platform& platform, int hostError) {
  if (platform.kind != Platform::Sunway) return hostError;
  const auto* found = std::ranges::find(kErrors, hostError, &ErrorNumber::host);
  return found == std::end(kErrors) ? hostError : found->sunway;
}

int toHostError(const Platform& platform, int programError) {
  if (platform.kind != Platform::Sunway) return programError;
  const auto* found = std::ranges::find(kErrors, programError, &ErrorNumber::sunway);
  return found == std::end(kErrors) ? programError : found->host;
}

}  // namespace dagcc::sim
