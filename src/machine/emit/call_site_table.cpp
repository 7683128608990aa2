#include "machine/emit/call_site_table.h"

#include "support/text.h"

namespace dagcc::machine {

void printCallSiteTable(AsmPrinter& printer, CallSite (*describe)(AsmPrinter&, unsigned number)) {
  constexpr unsigned kBytesPerEntry = 13;
  // DWARF's codes say that no base address and no table of types follow, and that an entry's
  // numbers have four bytes.
  append(printer.out, "\t.byte 255, 255, 3\n\t.uleb128 {}\n",
         printer.callSiteCount * kBytesPerEntry);
  const std::string function = printer.symbolText(printer.function().global);
  for (unsigned number = 0; number < printer.callSiteCount; ++number) {
    const CallSite site = describe(printer, number);
    // The last byte is the action: none but to go to the landing pad.
    append(printer.out, "\t.4byte {1}-{0}, {2}, {3}-{0}\n\t.byte 0\n", function, site.start,
           site.length, site.landingPad);
  }
}

}  // namespace dagcc::machine
