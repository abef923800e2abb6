"""What an ethics board asks for: its sheet, withdrawing a patient, and closing or destroying a study.

`data_inventory.toml` classes every stored field as identifying or not. No other topic calls this one.
"""
