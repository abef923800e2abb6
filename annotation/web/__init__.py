"""What all pages and REST routes share: admitting a person, showing errors, paging and downloads.

Pages use `pages`, `forms` and `paging`. Routes use `api` and `serializers`.
"""
