"""What all pages and REST routes share: admitting a person, showing errors, paging, downloads and repeats.

Pages use `pages`, `forms` and `paging`. Routes use `api` and `serializers`.
"""
