// What the server calls when it loads the library.

#include "metagraph/base/interrupt.h"
#include "metagraph/pg/guard.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/settings.h"

#pragma GCC visibility push(default)
extern "C" {

PG_MODULE_MAGIC;

void _PG_init();   // NOLINT(bugprone-reserved-identifier,readability-*)
void _PG_init() {  // NOLINT(bugprone-reserved-identifier,readability-*)
  metagraph::pg::define_settings();
  metagraph::pg::watch_transactions();
  metagraph::set_checkpoint_handler(metagraph::pg::check_for_interrupts);
}
}
#pragma GCC visibility pop
