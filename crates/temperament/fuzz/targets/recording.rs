#![no_main]

temperament_fuzz::target!(RECORDING);
