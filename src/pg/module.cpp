// What the server calls when it loads the library.

#include "metagraph/base/interrupt.h"
#include "metagraph/base/words.h"
#include "metagraph/pg/citus_alter_table.h"
#include "metagraph/pg/data_guard.h"
#include "metagraph/pg/foreign_scan.h"
#include "metagraph/pg/guard.h"
#include "metagraph/pg/launcher.h"
#include "metagraph/pg/settings.h"
#include "metagraph/pg/text_search.h"
#include "metagraph/pg/transaction.h"
#include "metagraph/pg/worker_board.h"

#pragma GCC visibility push(default)
extern "C" {

PG_MODULE_MAGIC;

void _PG_init();   // NOLINT(bugprone-reserved-identifier,readability-*)
void _PG_init() {  // NOLINT(bugprone-reserved-identifier,readability-*)
  // First, since it may fail, and the server then calls all this again.
  metagraph::pg::watch_transactions();
  metagraph::pg::define_settings();
  metagraph::pg::offer_statistics();
  metagraph::pg::follow_citus();
  metagraph::set_checkpoint_handler(metagraph::pg::check_for_interrupts);
  metagraph::set_decomposer(metagraph::pg::decompose);
  if (process_shared_preload_libraries_in_progress) {
    metagraph::pg::reserve_board();
    metagraph::pg::register_launcher();
    metagraph::pg::guard_data();
  }
}
}
#pragma GCC visibility pop
