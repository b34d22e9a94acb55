"""Training, evaluation, benchmarks and the other papers. The service never imports this."""
