/* A report as JSON. Its keys are a contract: docs/program.md lists them. */
#pragma once

#include "output/json.h"
#include "output/results.h"

/* These add keys to an object that is open. */
void add_report(Json *json, const Report *report);
void add_tuning(Json *json, const SDSTuning *tuning);
