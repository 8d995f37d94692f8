#![no_main]

temperament_fuzz::target!(temperament_fuzz::kit::SAVE);
