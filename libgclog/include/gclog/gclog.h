/* All of libgclog. docs/library.md. */
#ifndef GCLOG_GCLOG_H
#define GCLOG_GCLOG_H

#include <gclog/analyze.h>
#include <gclog/audit.h>
#include <gclog/base.h>
#include <gclog/check.h>
#include <gclog/collector.h>
#include <gclog/events.h>
#include <gclog/generate.h>
#include <gclog/parser.h>
#include <gclog/process.h>
#include <gclog/store.h>
#include <gclog/watch.h>
#include <gclog/whatif.h>

#endif
